import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// Answers what the generated steps ask, and records each call with the file that it sends.
const GH = `#!/bin/bash
input=
if [[ \${@: -1} = --input=- ]]; then input=$(cat); set -- "\${@:1:$#-1}"; fi
if [[ \${@: -2:1} =~ ^--(body-file|input)$ ]]; then input=$(cat "\${@: -1}"); set -- "\${@:1:$#-1}"; fi
jq -nc --arg input "$input" '$ARGS.positional + [$input | select(. != "")]' --args -- "$@" >> "$RUNNER_TEMP/calls"
case "$1 $2" in
  'label list') echo '[{"name":"bug","id":"LA_1"},{"name":"needs, info","id":"LA_2"}]' ;;
  'issue list') echo '[{"number":7},{"number":8}]' ;;
  'pr list') echo '[{"number":9}]' ;;
  api*/assignees) echo '[{"login":"ada"}]' ;;
  api*/pulls/7/comments) [[ $3 != --paginate ]] || echo '[{"path":"a","line":1,"body":"Old"}]' ;;
  api*/reviews) [[ $input != *outside* ]] ;;
  *' view') echo '{"number":7,"title":"It breaks","body":"One\\nTwo"}' ;;
  'issue create' | 'pr create') echo https://github.com/o/r/issues/31 ;;
  api*/issues/comments/1) echo '{"user":{"type":"Bot"},"issue_url":"https://api.github.com/repos/o/r/issues/7"}' ;;
  api*/issues/comments/2) echo '{"user":{"type":"User"},"issue_url":"https://api.github.com/repos/o/r/issues/7"}' ;;
  'label create') [[ $* != *' bug' ]] || { echo 'label with name "bug" already exists' >&2; exit 1; } ;;
  'pr diff') echo 'diff --git a/a b/a' ;;
esac
`;

// Runs only what names no file outside the scratch folder.
const SUDO = `#!/bin/bash
for word in "$@"; do [[ $word != /* || $word = "$HOME"/* || $word = /dev/stdin ]] || exit 9; done
exec "$@"
`;

const SET_UP = `git init -q --bare ../o/r && git init -qb main && git remote add origin ../o/r && git add . &&
  git -c user.name=a -c user.email=a@example.com commit -qm start && git push -q origin main`;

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
    GITHUB_SERVER_URL: `file://${home}`,
    GITHUB_REPOSITORY: 'o/r',
    GITHUB_RUN_ID: '42',
    GITHUB_RUN_ATTEMPT: '1',
  };
  if (!existsSync(bin)) {
    for (const folder of [bin, temp, workspace]) mkdirSync(folder, { recursive: true });
    const git = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
    const passOn = (program) => `#!/bin/bash\nexec "${program}" "$@"\n`;
    for (const [name, text] of Object.entries({ gh: GH, sudo: SUDO, git: passOn(git), node: passOn(process.execPath) }))
      writeFileSync(join(bin, name), text, { mode: 0o755 });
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
  const [program, ...flags] =
    step.shell === 'node {0}' ? ['node', '-e'] : ['bash', '--noprofile', '--norc', '-eo', 'pipefail', '-c'];
  const { status, stdout, stderr } = spawnSync(program, [...flags, step.run], {
    cwd: workspace,
    env: { ...given, ...Object.fromEntries(own), ...env },
    encoding: 'utf8',
  });
  const linesOf = (file) => readFileSync(join(temp, file), 'utf8').split('\n').filter(Boolean);
  const calls = linesOf('calls').map((line) => JSON.parse(line));
  const outputs = Object.fromEntries(linesOf('output').map((line) => line.split(/=(.*)/)));
  const writes = calls.filter(
    ([, verb, flag]) =>
      flag !== '--paginate' && !/^(?:list|view|diff)$|^repos\/.*\/(?:assignees|comments\/\d)$/.test(verb),
  );
  return { status, stdout, stderr, workspace, outputs, writes };
}

/** The steps of a workflow or of a composite action that have a name. */
const stepsNamed = (file, name) =>
  Object.values(file.jobs ?? [file.runs]).flatMap(({ steps = [] }) => steps.filter((step) => name.test(step.name)));

export const inputSteps = (file) => stepsNamed(file, /^Fetch the agent's input$/);
export const actingSteps = (file) => stepsNamed(file, /^Validate the agent's result/);
export const queueSteps = (file) => stepsNamed(file, /^Queue the agent's writes/);
export const performingSteps = (file) => stepsNamed(file, /^Validate the agent's writes/);

/** Installs a job's queue, runs `script` where the agent would run, and then the step that makes the writes. */
export function runQueue(queueStep, performingStep, home, script, given = {}) {
  const here = (text) => text.replaceAll('/opt/real', `${home}/real`).replaceAll('/tmp/agent-', `${home}/temp/agent-`);
  const installed = runStep({ run: here(queueStep.run) }, home);
  const agent = installed.status === 0 ? runStep({ run: here(script) }, home) : installed;
  for (const program of ['gh', 'git']) copyFileSync(join(home, 'real', program), join(home, 'bin', program));
  return { agent, ...runStep(performingStep, home, '', { ONLY_NUMBER: '7', GH_REPO: 'o/r', ...given }) };
}
