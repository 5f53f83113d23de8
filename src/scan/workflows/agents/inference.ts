import { Flags } from '../../../clients/flags.ts';
import { FETCH } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import { locate, TEMP } from '../runner/files.ts';
import type { Step } from '../runner/state.ts';
import { literal } from '../values/value.ts';
import { type Agent, secretInputs, startAction } from './agent.ts';
import { JobProject, PlaceAnchor } from './job-project.ts';
import { grantsOf } from './permissions.ts';

const ALLOWED = 'copilot-allow-tools';

function toolsOf(step: Step): Grant[] {
  // The main branch has Copilot CLI alone. A bare commit may be of any version, and its inputs then tell.
  const isNewest = /@(?:main|latest)$/.test(String(step.node.uses)) || step.env.has('COPILOT_GITHUB_TOKEN');
  if ((step.version[0] ?? (isNewest ? 3 : 0)) >= 3 || step.input('provider').text === 'copilot' || step.isOn(ALLOWED)) {
    const flags = new Flags(['--allow-tool', step.input(ALLOWED).text], new PlaceAnchor(step.inputPlace(ALLOWED)));
    return grantsOf('copilot', step, { project: new JobProject(step), flags }).grants;
  }
  if (!step.isOn('enable-github-mcp')) return [];
  step.assume('The `github-mcp-token` of actions/ai-inference can read no private repository.');
  return [{ name: 'GitHub MCP (read-only)', acts: [FETCH], place: step.inputPlace('enable-github-mcp') }];
}

function runAction(step: Step): void {
  const { files, run } = step.job;
  const named = step
    .input('file_input')
    .text.split('\n')
    .flatMap((line) => /:\s*(\S.*)/.exec(line)?.[1] ?? []);
  const prompt = [
    ...['prompt', 'system-prompt', 'input'].map((name) => step.input(name)),
    ...['prompt-file', 'system-prompt-file'].map((name) => step.inputFile(name)),
    ...named.map((path) => files.read(locate(path))),
  ];
  const reply = startAction(
    step,
    { agent: 'ai-inference', prompt, grants: toolsOf(step), keys: secretInputs(step, /^token$/) },
    false,
  );
  const file = `${TEMP}/response-${run.calls.length}.txt`;
  files.write(file, reply);
  step.outputs.set('response', reply).set('response-file', literal(file));
}

export const inference: Agent = { actions: /^actions\/ai-inference$/, runAction };
