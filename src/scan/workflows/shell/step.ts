import { publishes } from '../runner/outlets.ts';
import { environmentVariable, pasteExpressions, runSetting, ScriptRun } from '../runner/script-run.ts';
import type { Step } from '../runner/state.ts';
import { EMPTY, literal } from '../values/value.ts';
import { Shell } from './interpreter.ts';

export function runScriptStep(step: Step, written = String(step.node.run), place = step.place.child('run')): void {
  const run = new ScriptRun(step, place, (name) => environmentVariable(step, name));
  const shell = new Shell(run, runSetting(step, 'working-directory'));
  let script = pasteExpressions(step, written, place, (value) => shell.insert(value));
  const language = /^(?:python|node|ruby|perl)/.exec(runSetting(step, 'shell'))?.[0];
  // PowerShell, the default on Windows, is read as Bash but for how it names a variable of the environment.
  if (!language) script = script.replace(/\$env:(?=[a-z_])/gi, '$');
  if (language) script = `${language} - <<'END_OF_STEP'\n${script}\nEND_OF_STEP`;
  shell.runText(
    literal(script),
    { input: EMPTY, print: ({ taints }) => publishes(step, taints, place), isLog: true },
    false,
  );
  run.finish();
}
