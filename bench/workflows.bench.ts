import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkProject, loadPaths } from '../src/project/check/check.ts';
import { CLI, DATA, row, rows, scratch, timeNode, timeProgram } from './harness.ts';
import { type Label, labelOf } from './workflow-labels.ts';

async function accuracy(title: string, cases: { path: string; verdict: Label }[]): Promise<void> {
  const results = [];
  for (const { path, verdict } of cases) {
    const label = labelOf(checkProject(await loadPaths([path])));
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

if (DATA) {
  const folder = join(DATA, 'cases/workflows');
  const cases = readJson(join(folder, 'expected.json'));
  await accuracy(
    'sample workflows',
    cases.map(({ file, verdict }) => ({ path: join(folder, file), verdict })),
  );
  // The list names public files. PUBLIC_WORKFLOWS is a folder that holds them as OWNER/REPO/COMMIT/PATH.
  const copies = process.env.PUBLIC_WORKFLOWS;
  const listed = readJson(join(DATA, 'cases/real-workflows.json'));
  if (copies)
    await accuracy(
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

const thousand = repositoryOf(1_000);
const ours = timeNode([CLI, 'check', thousand, '--format', 'json']);
rows('check, 1,000 agent workflows, JSON', ours);
rows('check, 1,000 agent workflows, text', timeNode([CLI, 'check', thousand], { runs: 3 }));
const zizmor = process.env.ZIZMOR ?? 'zizmor';
if (existsSync(zizmor) || spawnSync(zizmor, ['--version']).status === 0) {
  const theirs = timeProgram(zizmor, ['--offline', '--format', 'json', thousand], {
    statuses: [0, 10, 11, 12, 13, 14],
  });
  row('zizmor --offline, the same files, JSON', theirs, 'ms');
  row('speed against zizmor', theirs / ours.ms, 'x', { atLeast: 2 });
} else console.log('  zizmor is skipped: put it on PATH or set ZIZMOR.');
const tenfold = timeProgram(process.execPath, [CLI, 'check', repositoryOf(10_000), '--format', 'json'], { runs: 1 });
row('10,000 workflows against 1,000', tenfold / ours.ms, 'x', { atMost: 12 });
