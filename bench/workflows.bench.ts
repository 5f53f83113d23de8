import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI, DATA, median, row, scratch, timeProgram } from './harness.ts';
import { type Label, labelOf } from './workflow-labels.ts';

function accuracy(title: string, cases: { path: string; verdict: Label }[]): void {
  const results = [];
  for (const { path, verdict } of cases) {
    const label = labelOf(
      JSON.parse(spawnSync(process.execPath, [CLI, 'check', path, '--format', 'json'], { encoding: 'utf8' }).stdout),
    );
    if (label !== verdict) console.log(`  ${path}: ${label}, labelled ${verdict}`);
    results.push({ label, verdict });
  }
  const missed = results.filter(({ label, verdict }) => verdict === 'blocker' && label !== 'blocker');
  const invented = results.filter(({ label, verdict }) => verdict !== 'blocker' && label === 'blocker');
  const right = results.filter(({ label, verdict }) => label === verdict);
  row(`${title} (${cases.length}): blockers missed`, missed.length, '', { atMost: 0 });
  row(`${title}: false blockers`, invented.length, '', { atMost: 0 });
  row(`${title}: labels right`, (100 * right.length) / cases.length, '%', { atLeast: 90 });
}

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

if (process.env.SPEED_ONLY) console.log('  Accuracy is skipped.');
else if (DATA) {
  const folder = join(DATA, 'cases/workflows');
  const cases = readJson(join(folder, 'expected.json'));
  accuracy(
    'sample workflows',
    cases.map(({ file, verdict }) => ({ path: join(folder, file), verdict })),
  );
  // The list names public files. PUBLIC_WORKFLOWS is a folder that holds them as OWNER/REPO/COMMIT/PATH.
  const copies = process.env.PUBLIC_WORKFLOWS;
  const listed = readJson(join(DATA, 'cases/real-workflows.json'));
  if (copies)
    accuracy(
      'public workflows',
      listed.map(({ repo, commit, path, verdict }) => ({ path: join(copies, repo, commit, path), verdict })),
    );
  else console.log('  Public workflows are skipped: set PUBLIC_WORKFLOWS.');
} else console.log('  Accuracy is skipped: pass --data.');

const SEEDS = DATA
  ? join(DATA, 'cases/workflows')
  : fileURLToPath(new URL('../examples/ci-workflow/vulnerable/.github/workflows', import.meta.url));
const seeds = readdirSync(SEEDS)
  .filter(
    (name) =>
      name.endsWith('.yml') &&
      !(
        DATA &&
        readJson(join(SEEDS, 'expected.json')).some(({ file, verdict }) => file === name && verdict === 'no-agent')
      ),
  )
  .map((name) => readFileSync(join(SEEDS, name), 'utf8'));

/** Each copy has its own scripts, so that no cache of parsed text flatters the result. */
function repositoryOf(count: number): string {
  const files = Array.from({ length: count }, (_, at) => [
    `.github/workflows/agent-${at}.yml`,
    (seeds[at % seeds.length] as string)
      .replace(/^name: .*/m, `name: Agent ${at}`)
      .replace(/run: \|\n( +)/g, `$&echo copy ${at}\n$1`)
      .replace(/run: (?=\w)/g, `run: COPY=${at} `),
  ]);
  return scratch(Object.fromEntries(files));
}

const zizmor = process.env.ZIZMOR ?? 'zizmor';
const hasZizmor = existsSync(zizmor) || spawnSync(zizmor, ['--version']).status === 0;

interface Times {
  wall: number;
  cpu: number;
}

/** In milliseconds. Bash reports the CPU time of all threads. */
function timeCold(command: string[], statuses: number[]): Times {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null 2>&1';
  const { status, stderr } = spawnSync('bash', ['-c', script, '-', ...command], { encoding: 'utf8' });
  if (!statuses.includes(status ?? -1)) throw new Error(`${command.join(' ')} exited ${status}`);
  const [wall = 0, user = 0, system = 0] = stderr.trim().split(' ').map(Number);
  return { wall: 1000 * wall, cpu: 1000 * (user + system) };
}

/** Prints the medians, and gives that of the wall time. */
function summarise(label: string, runs: Times[]): number {
  const wall = median(runs.map((run) => run.wall));
  row(label, wall, 'ms');
  row(`${label}, CPU`, median(runs.map(({ cpu }) => cpu)), 'ms');
  return wall;
}

function race(title: string, folder: string): number {
  const [ours, theirs]: [Times[], Times[]] = [[], []];
  // They take turns, so that a change in the machine's speed falls on both.
  for (let run = 0; run < 9; run++) {
    // Among real workflows some are broken, which gives exit 2 after all the others are checked.
    ours.push(timeCold([process.execPath, CLI, 'check', folder, '--format', 'json'], [0, 1, 2]));
    if (hasZizmor) theirs.push(timeCold([zizmor, '--offline', '--format', 'json', folder], [0, 10, 11, 12, 13, 14]));
  }
  const wall = summarise(`check, ${title}`, ours);
  if (hasZizmor)
    row('speed against zizmor', summarise('zizmor --offline, the same files', theirs) / wall, 'x', { atLeast: 2 });
  return wall;
}

if (!hasZizmor) console.log('  zizmor is skipped: put it on PATH or set ZIZMOR.');
const thousand = race('1,000 agent workflows', repositoryOf(1_000));
// A folder whose .github/workflows holds public workflows.
const real = process.env.REAL_WORKFLOWS;
if (real) race(`${readdirSync(join(real, '.github/workflows')).length} real workflows`, real);
else console.log('  Real workflows are skipped: set REAL_WORKFLOWS.');
// A folder of whole repositories. Here edgecut also follows the scripts that workflows run, which zizmor does not read.
const clones = process.env.REAL_REPOSITORIES;
if (clones && hasZizmor) {
  const folders = readdirSync(clones).map((name) => join(clones, name, '.github/workflows'));
  const options = { runs: 1, statuses: [0, 1, 2, 3, 10, 11, 12, 13, 14] };
  const times = folders.filter(existsSync).map((folder) => ({
    ours: timeProgram(process.execPath, [CLI, 'check', folder], options),
    theirs: timeProgram(zizmor, ['--offline', folder], options),
  }));
  row(`the workflows of ${times.length} repositories, median`, median(times.map(({ ours }) => ours)), 'ms');
  row('the slowest of them', Math.max(...times.map(({ ours }) => ours)), 'ms');
  row('speed against zizmor, median', median(times.map(({ ours, theirs }) => theirs / ours)), 'x', { atLeast: 2 });
}
const tenfold = timeProgram(process.execPath, [CLI, 'check', repositoryOf(10_000), '--format', 'json'], { runs: 1 });
row('10,000 workflows against 1,000', tenfold / thousand, 'x', { atMost: 12 });
