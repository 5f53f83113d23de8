import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// Answers what the generated steps ask, and records each call with the file that it sends.
const GH = `#!/bin/bash
input=
if [[ \${@: -2:1} =~ ^--(body-file|input)$ ]]; then input=$(cat "\${@: -1}"); set -- "\${@:1:$#-1}"; fi
jq -nc --arg input "$input" '$ARGS.positional + [$input | select(. != "")]' --args -- "$@" >> "$RUNNER_TEMP/calls"
case "$1 $2" in
  'label list') echo '[{"name":"bug","id":"LA_1"},{"name":"needs, info","id":"LA_2"}]' ;;
  'issue list') echo '[{"number":7},{"number":8}]' ;;
  'pr list') echo '[{"number":9}]' ;;
  api*/assignees) echo '[{"login":"ada"}]' ;;
  api*/reviews) [[ $input != *outside* ]] ;;
  *' view') echo '{"number":7,"title":"It breaks","body":"One\\nTwo"}' ;;
  'pr diff') echo 'diff --git a/a b/a' ;;
esac
`;

const SET_UP = `git init -q --bare ../origin && git init -qb main && git remote add origin ../origin && git add . &&
  git -c user.name=a -c user.email=a@example.com commit -qm start`;

/**
 * Runs one step's script as a runner would, in a scratch repository below `home`, with a stand-in for `gh`.
 * `given` has the values of the step's variables.
 */
export function runStep(step, home, reply = '', given = {}) {
  const [bin, temp, workspace] = ['bin', 'temp', 'workspace'].map((name) => join(home, name));
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
    RUNNER_TEMP: temp,
    GITHUB_WORKSPACE: workspace,
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_RUN_ID: '42',
    GITHUB_RUN_ATTEMPT: '1',
  };
  if (!existsSync(bin)) {
    for (const folder of [bin, temp, workspace]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(bin, 'gh'), GH);
    chmodSync(join(bin, 'gh'), 0o755);
    writeFileSync(join(workspace, 'app.py'), 'print(1)\n');
    writeFileSync(env.GITHUB_EVENT_PATH, '{"discussion":{"title":"How?"}}');
    execFileSync('bash', ['-c', SET_UP], { cwd: workspace, env, stdio: 'pipe' });
  }
  for (const file of ['calls', 'output']) writeFileSync(join(temp, file), '');
  writeFileSync(join(temp, 'agent-result'), reply);
  const values = { NUMBER: '7', REPLY_TEXT: reply, LOG: reply, ...given };
  const own = Object.entries(step.env ?? {}).map(([name, value]) => [
    name,
    values[name] ?? (String(value).includes('${{') ? 'x' : value),
  ]);
  const { status, stderr } = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
    cwd: workspace,
    env: { ...Object.fromEntries(own), ...env },
    encoding: 'utf8',
  });
  const linesOf = (file) => readFileSync(join(temp, file), 'utf8').split('\n').filter(Boolean);
  const calls = linesOf('calls').map((line) => JSON.parse(line));
  const outputs = Object.fromEntries(linesOf('output').map((line) => line.split(/=(.*)/)));
  const writes = calls.filter(([, verb]) => !/^(?:list|view|diff)$|\/assignees$/.test(verb));
  return { status, stderr, workspace, outputs, writes };
}

/** The steps of a workflow or of a composite action that have a name. */
const stepsNamed = (file, name) =>
  Object.values(file.jobs ?? [file.runs]).flatMap(({ steps = [] }) => steps.filter((step) => name.test(step.name)));

export const inputSteps = (file) => stepsNamed(file, /^Fetch the agent's input$/);
export const actingSteps = (file) => stepsNamed(file, /^Validate the agent's result/);
export const proposingSteps = (file) => stepsNamed(file, /^(?:Validate the changes|Post the changes as a patch)/);

/** Runs `edit` where the LLM would run, hands its changes over, and runs the proposing step on a clean checkout. */
export function runProposal(file, step, home, edit) {
  const [[before], [after]] = [/^Note the files/, /^Hand over the LLM's changes/].map((name) => stepsNamed(file, name));
  const { tree } = runStep(before, home).outputs;
  runStep({ run: edit }, home);
  const { changed } = runStep(after, home, '', { TREE: tree }).outputs;
  runStep({ run: 'git reset -q --hard "$(git rev-list --max-parents=0 HEAD)" && git clean -qfdx' }, home);
  return { changed, ...runStep(step, home) };
}
