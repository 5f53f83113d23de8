import { sdkFlags } from '../../../clients/claude-code/sdk.ts';
import type { Value as Node } from '../../../code/flow/graph.ts';
import type { Program } from '../../../code/program.ts';
import { JobProject, PlaceAnchor } from '../agents/job-project.ts';
import { grantsOf, variablesOf } from '../agents/permissions.ts';
import { EDIT, FETCH, RUN } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import { HOLE, type Value } from '../values/value.ts';
import type { Script } from './script.ts';

const HAS_TOOLS = /^(?:tools|functions|tool_choice)$/;
const HAS_SERVERS = /\bmcp_?[sS]ervers\b/;
/** How the SDKs of other agents are given a shell, or told to approve every call. */
const HAS_SHELL =
  /approveAll|approve_all|kind\W{2,4}approved|\b(?:Terminal|Bash|(?:Local)?Shell|PythonREPL|(?:Python|Code)Interpreter)Tool\b|allow_code_execution *= *True|\bCodeAgent\(|get_default_(?:tools|agent)/;
const HAS_EDITOR = /\b(?:FileWriter|WriteFile|FileEditor)Tool\b|\bFileManagementToolkit\b/;
const UNKNOWN_TOOLS: Grant = { name: "the script's tools", acts: [FETCH], isUnknown: true };

/** The options may be put together anywhere in the file, so every value that it gives to one of them counts. */
function claudeTools({ module }: Node, { step, env }: Script, evaluate: (node: Node) => Value): Grant[] {
  const holders = [...module.records, ...module.functions.flatMap(({ calls }) => calls)];
  const option = (name: RegExp): string[] =>
    holders
      .flatMap(({ keys, inputs }) => inputs.filter((_, at) => name.test(keys?.[at] ?? '')))
      .map(evaluate)
      .flatMap((value) => value.items ?? value)
      .flatMap(({ options, text }) => options?.map(String) ?? text);
  const [allowedTools, modes] = [option(/^allowed_?[tT]ools$/), option(/^permission_?[mM]ode$/)];
  const options = {
    allowedTools: allowedTools.filter((rule) => !rule.includes(HOLE)),
    disallowedTools: option(/^disallowed_?[tT]ools$/),
    permissionMode: ['bypassPermissions', 'auto', 'acceptEdits'].find((mode) => modes.join().includes(mode)),
    settingSources: option(/^setting_?[sS]ources$/),
  };
  const flags = sdkFlags(options, new PlaceAnchor(step.place));
  const { grants } = grantsOf('claude-code', step, {
    project: new JobProject(step),
    flags,
    env: variablesOf(env(), step),
  });
  const isPartial = [...allowedTools, ...modes].includes(HOLE) || /can_?[uU]se_?[tT]ool/.test(module.file.text);
  // The workflow has no words to change for these.
  return [...grants.map(({ change: _, ...grant }) => grant), ...(isPartial ? [UNKNOWN_TOOLS] : [])];
}

/** The tools of an LLM call that are no functions of the script. An agent gets its task apart from where it is made. */
export function toolsOfCall(
  program: Program,
  call: Node,
  script: Script,
  evaluate: (node: Node) => Value,
): { isAgent: boolean; grants: Grant[] } {
  if (call.module.externals.some(({ payload }) => /claude[_-](?:agent|code)/.test(String(payload))))
    return { isAgent: true, grants: claudeTools(call, script, evaluate) };
  const { text } = call.module.file;
  const isAgent = program.unreadAgents.includes(call) || HAS_SERVERS.test(text);
  const offersTools = [call, ...call.inputs.flatMap((input) => [input, ...program.constants.literals(input)])].some(
    ({ keys }) => keys?.some((key) => HAS_TOOLS.test(key ?? '')),
  );
  const hasTools = isAgent || offersTools || /\bAgent\(/.test(text);
  if (hasTools && HAS_SHELL.test(text)) return { isAgent: true, grants: [{ name: 'shell', acts: [RUN] }] };
  if (hasTools && HAS_EDITOR.test(text)) return { isAgent: true, grants: [{ name: 'edit', acts: [EDIT] }] };
  return { isAgent, grants: isAgent ? [UNKNOWN_TOOLS] : [] };
}
