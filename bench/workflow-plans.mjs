// Tries the first plan of `edgecut fix` on each repository in a folder:
//   node bench/workflow-plans.mjs FOLDER [FILTER] [PLANS]
// The outcome is the plan's own word, so read the plans, which are saved in the folder PLANS.
// It needs git, jq and actionlint. It runs the steps that a plan adds, and nothing of the repositories' own.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { load } from 'js-yaml';
import { actingSteps, inputSteps, performingSteps, queueSteps, runQueue, runStep } from '../tests/fix/stand-in.mjs';

const CLI = resolve('dist/cli.cjs');
const ITEM = {
  number: 7,
  labels: ['bug'],
  comment: 'Thanks.',
  title: 'A',
  body: 'B',
  close: true,
  line_comments: [{ path: 'a', line: 1, body: 'C' }],
};
const REPLY = `Done.\n\`\`\`json\n${JSON.stringify({ ...ITEM, issues: [ITEM], new_issues: [ITEM] })}\n\`\`\``;

const WRITES = {
  comment: 'gh issue comment 7 --body Thanks',
  edit: 'gh issue edit 7 --add-label bug',
  close: 'gh issue close 7',
  reopen: 'gh issue reopen 7',
  review: 'gh pr review 7 --comment --body Fine',
  'new-issue': 'gh issue create --title A --body B',
  'new-label': 'gh label create new',
  'new-pr': 'echo 2 > app.py && git -c user.name=a -c user.email=a@example.com commit -qam Fix && git push',
};

function tryPlan(cwd, scratch) {
  const run = (program, args, input) => spawnSync(program, args, { cwd, input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const edgecut = (...args) => run(process.execPath, [CLI, ...args, '.github', '--format', 'json']);
  const fixing = edgecut('fix');
  if (!fixing.stdout) return { outcome: 'unreadable', notes: [fixing.stderr.split('\n')[0]] };
  const { changes, diff = '', diffWithheld } = JSON.parse(fixing.stdout);
  if (changes.length === 0) return { outcome: 'not failing', notes: [] };
  const files = [...diff.matchAll(/^\+\+\+ b\/(\.github\/.+\.ya?ml)$/gm)].map(([, file]) => file);
  const workflows = files.filter((file) => file.startsWith('.github/workflows/'));
  const complaints = () =>
    workflows.length === 0 ? [] : JSON.parse(run('actionlint', ['-format', '{{json .}}', ...workflows]).stdout);
  const kindOf = ({ message }) => message.replace(/\d+|\{.*/g, '');
  const earlier = new Set(complaints().map(kindOf));
  const notes = [];
  if (diffWithheld) run(process.execPath, [CLI, 'fix', '.github', '--write']);
  if (diff && run('git', ['apply'], diff).status !== 0) notes.push('the diff does not apply');
  notes.push(
    ...complaints()
      .filter((each) => !earlier.has(kindOf(each)))
      .map(({ message }) => `actionlint: ${message}`),
  );
  const isExact = changes.every(({ exact }) => exact);
  if (isExact && JSON.parse(edgecut('check').stdout).verdict === 'fail') notes.push('it still fails');
  for (const [at, workflow] of files.map((file) => load(readFileSync(join(cwd, file), 'utf8'))).entries()) {
    const home = (kind, index) => join(scratch, `${at}-${kind}-${index}`);
    const reading = inputSteps(workflow).map((step, index) => runStep(step, home('input', index)));
    const writing = [
      ...actingSteps(workflow).map((step, index) => runStep(step, home('act', index), REPLY)),
      ...performingSteps(workflow).map((step, index) =>
        runQueue(
          queueSteps(workflow)[0],
          step,
          home('queue', index),
          step.env.ALLOWED.split(' ')
            .map((kind) => WRITES[kind])
            .join('\n'),
        ),
      ),
    ];
    for (const { status, stderr } of [...reading, ...writing]) if (status !== 0) notes.push(`a step failed: ${stderr}`);
    if (writing.some(({ writes }) => writes.length === 0)) notes.push('a step did nothing');
  }
  const has = (key) => changes.some((change) => change[key]);
  const waits = changes.some(({ kind }) => kind === 'approval' || kind === 'narrow-writers');
  const [outcome] = [
    ['advice only', !isExact],
    ['ends the job', has('endsJob')],
    ['may end the job', has('doubt')],
    ['waits for staff', waits],
    ['keeps the job', true],
  ].find(([, holds]) => holds);
  return { outcome, kinds: changes.map(({ kind }) => kind), notes, plan: fixing.stdout };
}

const totals = {};
for (const name of readdirSync(process.argv[2])) {
  if (!existsSync(join(process.argv[2], name, '.github')) || !new RegExp(process.argv[3] ?? '').test(name)) continue;
  const scratch = mkdtempSync(join(tmpdir(), 'edgecut-plans-'));
  cpSync(join(process.argv[2], name), join(scratch, 'repository'), { recursive: true, verbatimSymlinks: true });
  spawnSync('chmod', ['-R', 'u+w', scratch]);
  const { outcome, kinds = [], notes, plan } = tryPlan(join(scratch, 'repository'), scratch);
  if (plan && process.argv[4]) writeFileSync(join(process.argv[4], `${name}.json`), plan);
  rmSync(scratch, { recursive: true, force: true });
  const key = notes.length > 0 && kinds.length > 0 ? `${outcome}, with a fault` : outcome;
  totals[key] = (totals[key] ?? 0) + 1;
  if (outcome !== 'not failing') console.log([name, outcome, kinds.join(' '), ...notes].join(' | '));
}
console.log(totals);
