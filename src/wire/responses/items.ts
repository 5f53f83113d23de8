import {
  isObject,
  type Json,
  newId,
  optionalText,
  parseArguments,
  shown,
  textAt,
  WireError,
  writeArguments,
} from '../json.ts';
import { noticeText } from '../text.ts';
import type { Call } from '../types.ts';

/** Items that the application runs, though they name no function: the tool's name, and the field with the arguments. */
const BUILT_IN = new Map<unknown, [name: string, field: string]>([
  ['local_shell_call', ['local_shell', 'action']],
  ['shell_call', ['shell', 'action']],
  ['apply_patch_call', ['apply_patch', 'operation']],
  ['computer_call', ['computer', 'action']],
  ['tool_search_call', ['tool_search', 'arguments']],
]);

/** They bring the LLM no text from elsewhere. */
export const INERT_ITEM =
  /^(?:reasoning(?:_deadline)?|current_time_reminder|clock_call(?:_output)?|configuration_update|additional_tools|compaction_trigger|tool_search_(?:call|output)|image_generation_call|program(?:_output)?)$/;
const RUN_BY_PROVIDER =
  /^(?:message|compaction|(?:web_search|file_search|code_interpreter|mcp|shell|video_\w+)_call|mcp_list_tools|mcp_approval_response|\w+_call_output)$/;

/** Undefined for an item that is not a call to the application, or not known. */
export function callIn(item: Json): Call | undefined {
  const { type } = item;
  const id = optionalText(item.call_id) ?? optionalText(item.id);
  const named = (): Omit<Call, 'args'> => ({
    id,
    name: textAt(item.name, "A call's name"),
    ...(typeof item.namespace === 'string' && { namespace: item.namespace }),
  });
  if (type === 'function_call') return { ...named(), args: parseArguments(item.arguments) };
  if (type === 'custom_tool_call') return { ...named(), args: { input: item.input }, freeform: true };
  if (type === 'mcp_approval_request')
    return { ...named(), namespace: `mcp__${item.server_label}`, args: parseArguments(item.arguments), builtIn: type };
  const [name, field] = BUILT_IN.get(type) ?? [];
  const inContainer = isObject(item.environment) && String(item.environment.type).startsWith('container');
  if (!name || !field || inContainer || (type === 'tool_search_call' && item.execution !== 'client')) return undefined;
  const args = item.actions ? { action: item.action ?? undefined, actions: item.actions } : parseArguments(item[field]);
  return { id, name, args, builtIn: type as string };
}

/** As `callIn`, for an item of a reply, which must be known. */
export function callOf(item: Json): Call | undefined {
  const call = callIn(item);
  if (call || INERT_ITEM.test(shown(item.type)) || RUN_BY_PROVIDER.test(shown(item.type))) return call;
  throw new WireError(`The reply has an item of the type ${shown(item.type)}.`);
}

/** How the id of a message starts that stands in for a held call. */
export const NOTICE_ID = 'msg_edgecut';

export const messageItem = (text: string, idStart = 'msg_'): Json => ({
  type: 'message',
  id: newId(idStart),
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text, annotations: [], logprobs: [] }],
});

export const noticeItem = (notice: string, asRefusal = false): Json => ({
  ...messageItem(noticeText(notice), NOTICE_ID),
  ...(asRefusal && { content: [{ type: 'refusal', refusal: notice }] }),
});

export function callItem({ id = newId('call_'), name, args, namespace, freeform, builtIn }: Call): Json {
  const head = { call_id: id, status: 'completed' };
  const field = BUILT_IN.get(builtIn)?.[1];
  const execution = builtIn === 'tool_search_call' ? 'client' : undefined;
  if (field) return { type: builtIn, id: newId('item_'), ...head, [field]: args, execution };
  return freeform
    ? { type: 'custom_tool_call', id: newId('ctc_'), ...head, name, namespace, input: (args as Json).input }
    : { type: 'function_call', id: newId('fc_'), ...head, name, namespace, arguments: writeArguments(args) };
}

/** What the provider wants to hear of a call that it has stored, before the conversation can go on. */
export function outputItem({ id, freeform, builtIn }: Call, output: string): Json | undefined {
  if (builtIn === 'mcp_approval_request')
    return { type: 'mcp_approval_response', approval_request_id: id, approve: false };
  if (builtIn === 'apply_patch_call') return { type: `${builtIn}_output`, call_id: id, status: 'failed', output };
  if (builtIn === 'local_shell_call') return { type: `${builtIn}_output`, id, output };
  if (builtIn === 'shell_call') {
    const outcome = { type: 'exit', exit_code: 1 };
    return { type: `${builtIn}_output`, call_id: id, output: [{ stdout: '', stderr: output, outcome }] };
  }
  if (builtIn) return undefined;
  return { type: freeform ? 'custom_tool_call_output' : 'function_call_output', call_id: id, output };
}
