import { hasSign } from '../agents/signs.ts';
import { eventTaint, hasThread } from '../events/payload.ts';
import { locate, TEMP, WORKSPACE } from '../runner/files.ts';
import { publishes, runsAsCode } from '../runner/outlets.ts';
import { fetchedText } from '../runner/prompt.ts';
import { environmentVariable, OUTPUT, pasteExpressions, ScriptRun } from '../runner/script-run.ts';
import type { Step } from '../runner/state.ts';
import { follow } from '../script/engine.ts';
import { FETCHES_TEXT, SCRIPT_FUNCTION } from '../script/script.ts';
import { Shell } from '../shell/interpreter.ts';
import { mapping } from '../syntax/workflow.ts';
import { isReply, union } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { EMPTY, HOLE, mapText, STRANGER, taintsOf, unknown, withoutSecrets } from '../values/value.ts';

/** Without these, a script only talks to GitHub, and its outputs are judged from what it can see. */
const RUNS_OR_WRITES =
  /\bexec\b|spawn|\beval\(|Function\(|(?:write|append)File|(?:require|import)\((?!\s*["'](?:node:)?(?:fs|path)["'])|createOrUpdateFile|git\.create|uploadRelease|\/contents\/|exportVariable/;
const DECIDES =
  /permission|membership|collaborator|association|\blogin\b|\bactor\b|eventName|\.action\b|setFailed|\bthrow\b|\.fork\b|full_name|\.labels?\b/i;
const IN_WORKSPACE =
  /\b(require|import)\([^()]{0,40}(?:\([^()]{0,40})?(?:GITHUB_WORKSPACE|cwd\(\)|\/workspace)[}"'`,+ ]*\/?([\w./-]+)["'`]\)?\s*\)/g;

export function runGithubScript(step: Step): void {
  const place = step.place.child('with', 'script');
  const { files } = step.job;
  const pasted: Value[] = [];
  const source = pasteExpressions(
    step,
    String(mapping(step.node.with).script ?? ''),
    place,
    (value) => `_pasted${pasted.push(value) - 1}_`,
  ).replace(IN_WORKSPACE, "require('./$2')");
  const variables = [...step.env].flatMap(([name, value]) =>
    source.includes(name) || /env\b(?!\.)|require\(/.test(source) ? [value] : [],
  );
  const onDisk = /readFile/.test(source)
    ? union(files.taintsAt(WORKSPACE), union(files.taintsAt('/tmp'), files.taintsAt(TEMP)))
    : [];
  let seen = withoutSecrets(union(taintsOf([...variables, ...pasted]), onDisk));
  const hasOutputs = step.node.id !== undefined;
  const isRouted = pasted.some(({ text }) => text.includes(STRANGER)) || variables.some(({ options }) => options);
  const matters =
    RUNS_OR_WRITES.test(source) ||
    hasSign(source, step.packs) ||
    (hasOutputs
      ? DECIDES.test(source) || isRouted || seen.some(isReply)
      : /setFailed|\bthrow\b|exit\(|checkCollab|checkMember/.test(source));
  if (/context|require\(/.test(source) && hasThread(step.scenario))
    seen = union(seen, [{ ...eventTaint(step.scenario), place }]);
  if (FETCHES_TEXT.test(source)) seen = union(seen, [fetchedText(step, 'the text fetched from GitHub', place)]);
  if (matters) {
    const run = new ScriptRun(step, place, (name) => environmentVariable(step, name));
    const shell = new Shell(run, '');
    for (const [, path = ''] of source.matchAll(/(?:require|import)\(\s*["'`]([./][\w./-]+)(?<!\.json)["'`]/g))
      runsAsCode(step, files.taintsAt(locate(path)), place, 'a script that is loaded');
    const { result, fails, isBroken } = follow({
      step,
      run,
      place,
      site: 'script',
      language: 'script',
      text: `async function ${SCRIPT_FUNCTION}() {${source}\n}`,
      folder: '',
      pasted,
      given: seen,
      args: [],
      input: EMPTY,
      env: () => step.env,
      variable: (name) => environmentVariable(step, name),
      read: (path) =>
        path.text === HOLE && path.taints.length > 0 ? unknown(path.taints) : files.read(locate(path.text)),
      write: (path, content) => run.append(locate(path), content, place),
      print: (value) => run.log(value, place),
      start: (command, input) => shell.start(command, input),
    });
    run.flow.variables.set(`${OUTPUT}result`, mapText(result, String));
    if (fails) run.flow.leaveTo(run.failed);
    run.finish();
    const loadsUnread = Array.from(source.matchAll(/(?:require|import)\(\s*(?:["'](\.[^"']*)|[^"'\s])/g)).some(
      ([, path]) => !path || !['', '.js', '.cjs', '/index.js'].some((end) => step.home.peek(path + end)),
    );
    if (!isBroken && !loadsUnread) return;
  }
  step.passOn(seen);
  publishes(step, seen, place);
}
