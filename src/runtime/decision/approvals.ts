import { canonicalJson, destinationsIn, isPlainObject, quote, visible } from './arguments.ts';
import { nodeCrypto, sha256 } from './digest.ts';
import { type Labels, own, type Policy } from './policy.ts';
import type { GuardState, PendingApproval } from './state.ts';
import type { Approval, ToolCall } from './types.ts';

const MAX_PENDING = 64;
const MAX_SHOWN_DESTINATIONS = 20;
const MAX_SHOWN_ARGUMENTS = 4000;
const MAX_SHARES = 40;

/** Undefined when the arguments are not plain data, so that nothing could be bound to them. */
export function digestOf(policy: Policy, { tool, id, args }: ToolCall): string | undefined {
  const text = canonicalJson([policy.session, tool, id, args ?? {}]);
  return text && sha256(text);
}

function show(value: unknown, most: number): string {
  const text = canonicalJson(value) ?? '';
  const hidden = text.length - most;
  return visible(text.slice(0, most)) + (hidden > 0 ? `… [${hidden} more characters, which are not shown]` : '');
}

/** Each argument gets its share of the room, so that a long one cannot push another out of sight. */
function showArguments(args: unknown): string {
  const entries = isPlainObject(args) ? Object.entries(args).filter(([, value]) => value !== undefined) : [];
  if (entries.length === 0 || entries.length > MAX_SHARES) return show(args, MAX_SHOWN_ARGUMENTS);
  const long = entries.filter(([, value]) => (canonicalJson(value)?.length ?? 0) > MAX_SHOWN_ARGUMENTS / MAX_SHARES);
  const share = Math.floor(MAX_SHOWN_ARGUMENTS / Math.max(long.length, 1));
  return entries.map(([name, value]) => `${quote(name)}: ${show(value, share)}`).join(', ');
}

function questionFor(call: ToolCall, reason: string, read: Labels, destinations: string[]): string {
  return [
    `Allow this call to ${quote(call.tool)}?`,
    reason,
    `Untrusted text read: ${read.untrusted ?? 'none'}`,
    `Private data read: ${read.private ?? 'none'}`,
    ...(destinations.length > 0 ? [`Goes to: ${destinations.map((value) => quote(value, 500)).join(', ')}`] : []),
    `Arguments: ${showArguments(call.args ?? {})}`,
  ].join('\n');
}

/** Records a question. Past the limit the oldest is dropped, and its call must be asked about again. */
export function openApproval(
  policy: Policy,
  state: GuardState,
  call: ToolCall,
  { digest, reason, brings }: { digest: string; reason: string; brings: Labels },
): PendingApproval {
  const tool = own(policy.tools, call.tool);
  const all = (isPlainObject(call.args) && destinationsIn(call.args, tool?.destinations ?? [])) || [];
  const destinations = all.slice(0, MAX_SHOWN_DESTINATIONS).map((value) => value.slice(0, 501));
  if (all.length > destinations.length) destinations.push(`and ${all.length - destinations.length} more`);
  const read = { ...(tool && brings.private !== undefined && { private: brings.private }), ...state.labels };
  const pending: PendingApproval = {
    id: nodeCrypto().randomUUID(),
    tool: call.tool.slice(0, 200),
    question: questionFor(call, reason, read, destinations),
    read,
    effects: tool?.effects ?? [],
    destinations,
    expiresAt: Date.now() + policy.approvalMinutes * 60_000,
    digest,
    granted: false,
  };
  state.approvals = [...state.approvals.slice(1 - MAX_PENDING), pending];
  return pending;
}

export function liveApprovals(state: GuardState): PendingApproval[] {
  const now = Date.now();
  if (state.approvals.some(({ expiresAt }) => expiresAt <= now)) {
    state.approvals = state.approvals.filter(({ expiresAt }) => expiresAt > now);
  }
  return state.approvals;
}

export function closeApproval(state: GuardState, pending: PendingApproval): void {
  state.approvals = state.approvals.filter((other) => other !== pending);
}

export function publicPart({ digest, granted, ...approval }: PendingApproval): Approval {
  return structuredClone(approval);
}
