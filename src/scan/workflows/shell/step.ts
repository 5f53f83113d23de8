import { publishes, runsAsCode } from '../model/outlets.ts';
import type { Place } from '../place.ts';
import { environmentVariable, ScriptRun } from '../run/script-run.ts';
import type { Step } from '../run/state.ts';
import { isReply } from '../values/marks.ts';
import { interpolate, templateParts } from '../values/template.ts';
import { EMPTY, exact, literal, marksOf, STRANGER, type Value } from '../values/value.ts';
import { mapping } from '../workflow.ts';
import { Shell } from './interpreter.ts';

/**
 * A script as the runner hands it over, with each `${{ }}` replaced: by its text if that is known, else by what `insert`
 * gives. A reply among them is code, wherever it stands.
 */
export function pasteExpressions(step: Step, script: string, place: Place, insert: (value: Value) => string): string {
  if (!script.includes('${{')) return script;
  const parts = templateParts(script, step.scope, place);
  const replies = parts.filter(({ value }) => value.marks.some(isReply));
  const pasted = replies.map(({ expression = '' }) => expression);
  runsAsCode(
    step,
    marksOf(replies.map(({ value }) => value)),
    place.at(pasted[0] ?? ''),
    'the script that its reply is pasted into',
    pasted,
  );
  return parts
    .map(
      ({ value }) =>
        (value.marks.length === 0 && !value.text.includes(STRANGER) ? exact(value) : undefined) ?? insert(value),
    )
    .join('');
}

/** A setting of `run` steps: the step's own, else the job's default, else the workflow's. */
export function runSetting({ node, job, callers, scope, place }: Step, key: string): string {
  const defaults =
    callers.length > 0 ? [] : [job.node, job.workflow.top].map((holder) => mapping(mapping(holder.defaults).run)[key]);
  return interpolate([node[key], ...defaults].find(Boolean), scope, place.child(key)).text;
}

/** `keys` lead from the step to its script. */
export function runScriptStep(step: Step, keys = ['run']): void {
  const place = step.place.child(...keys);
  const written = keys.reduce<unknown>((holder, key) => mapping(holder)[key], step.node);
  const run = new ScriptRun(step, place, (name) => environmentVariable(step, name));
  const shell = new Shell(run, runSetting(step, 'working-directory'));
  let script = pasteExpressions(step, String(written), place, (value) => shell.insert(value));
  const language = /^(?:python|node|ruby|perl)/.exec(runSetting(step, 'shell'))?.[0];
  // PowerShell, the default on Windows, is read as Bash but for how it names a variable of the environment.
  if (!language) script = script.replace(/\$env:(?=[a-z_])/gi, '$');
  if (language) script = `${language} - <<'END_OF_STEP'\n${script}\nEND_OF_STEP`;
  shell.runText(literal(script), { input: EMPTY, print: ({ marks }) => publishes(step, marks, place) }, false);
  run.finish();
}
