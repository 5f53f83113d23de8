import { environmentVariable, pasteExpressions, runSetting, ScriptRun } from '../runner/script-run.ts';
import type { Step } from '../runner/state.ts';
import { mentionsLlmApi } from '../syntax/hints.ts';
import { EMPTY, literal, taintsOf } from '../values/value.ts';
import { Shell } from './interpreter.ts';

const isPowerShell = (step: Step): boolean =>
  /^(?:pwsh|powershell|windows)/.test(runSetting(step, 'shell') || String(step.job.node['runs-on']));

export function runScriptStep(step: Step, written = String(step.node.run), place = step.place.child('run')): void {
  const run = new ScriptRun(step, place, (name) => environmentVariable(step, name));
  const shell = new Shell(run, runSetting(step, 'working-directory'));
  let script = pasteExpressions(step, written, place, (value) => shell.insert(value));
  const language = /^(?:python|node|ruby|perl)/.exec(runSetting(step, 'shell'))?.[0];
  // PowerShell, the default on Windows, is read as Bash but for how it names a variable of the environment.
  if (!language) script = script.replace(/\$env:(?=[a-z_])/gi, '$');
  if (language) script = `${language} - <<'END_OF_STEP'\n${script}\nEND_OF_STEP`;
  const before = step.job.run.calls.length;
  shell.runText(literal(script), { input: EMPTY, print: (value) => run.log(value, place), isLog: true }, false);
  // An assignment or a method call of PowerShell hides its command from a reader of Bash.
  if (step.job.run.calls.length === before && isPowerShell(step) && mentionsLlmApi(written, step.packs))
    shell.start([literal('pwsh'), literal('-Command'), { text: script, taints: taintsOf(shell.inserted) }], EMPTY);
  run.finish();
}
