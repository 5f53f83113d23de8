import { builtInTool, type LabelledTool, labelTool, NOTHING_KNOWN, withTraits } from '../../../labels/index.ts';
import type { Act, DataKind, Tool, Trace } from '../parts.ts';
import { modelParameters } from './tool-body.ts';

const DATA_TRAITS: Record<DataKind, string> = {
  request: 'untrusted',
  chat: 'untrusted',
  web: 'untrusted',
  mailbox: 'untrusted private',
  messages: 'untrusted private',
  files: 'private',
  database: 'private',
  environment: 'private',
};

// Ready-made tools that compute, or that steer the use of other tools.
const HARMLESS = /calculator|tool_?search|programmatic|advisor|^llm-math$|reasoning|thinking/i;

function fromDefinition({ name, description, parameters, body }: Tool): LabelledTool {
  const properties = Object.fromEntries((parameters ?? modelParameters(body)).map((key) => [key, { type: 'string' }]));
  return labelTool({ name, description, inputSchema: { type: 'object', properties } });
}

/** What the tool's own words add to a call that its code does not explain. */
function traitsOfOpen(act: Act, said: LabelledTool, isAlone: boolean): string[] {
  if (act.open === 'unread') return [NOTHING_KNOWN];
  if (act.open === 'library') return [...said.traits, ...(isAlone ? said.unsettled.map((trait) => `${trait}?`) : [])];
  const reads = said.traits.filter((trait) => trait === 'untrusted' || (trait === 'private' && !act.anonymous));
  const effects = said.traits.filter((trait) => /^(?:send|write|delete|pay|grant|exec)$/.test(trait));
  if (!act.changes) return reads;
  return [...reads, ...effects, ...(said.unsettled.includes('write') ? ['write?'] : [])];
}

/** Labels a tool by what its body does. Its name and description count where there is no body, or the body is silent. */
export function labelOf(tool: Tool, trace: Trace | undefined): LabelledTool {
  const { name } = tool;
  if (tool.labelled && !tool.traits) return tool.labelled;
  if (tool.traits) return withTraits(name, tool.traits);
  if (tool.unresolved) return withTraits(name, NOTHING_KNOWN);
  if (tool.builtin)
    return (
      builtInTool(tool.builtin) ??
      (HARMLESS.test(tool.builtin) ? withTraits(name, 'none') : fromDefinition({ ...tool, name: tool.builtin }))
    );
  const said = fromDefinition(tool);
  if (!trace && tool.declaredOnly)
    return withTraits(name, said.traits.filter((trait) => trait !== 'private').join(' '));
  if (!trace) return said;
  const known = trace.acts.flatMap(({ reads = [], effects = [], traits }) => [
    ...(traits ? [traits] : []),
    ...reads.map((kind) => DATA_TRAITS[kind]),
    ...effects,
  ]);
  const isAlone = known.length === 0 && trace.runs.size === 0 && !trace.acts.some(({ open }) => open === 'service');
  const isContained = trace.acts.some(({ contained }) => contained);
  const open = trace.acts.flatMap((act) =>
    act.open && !(isContained && act.open === 'library') ? traitsOfOpen(act, said, isAlone) : [],
  );
  const labelled = withTraits(name, [...known, ...open].join(' '));
  return { ...labelled, destinations: labelled.labels.egress ? said.destinations : [] };
}

/** A person is asked in the tool's own body, before it does anything. */
export function asksFirst(trace: Trace | undefined): boolean {
  const first = trace?.acts.find(({ asksPerson, effects, open }) => asksPerson || effects?.length || open);
  return first?.asksPerson === true;
}
