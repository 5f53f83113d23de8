import { canonicalJson, isPlainObject, quote, visible } from './arguments.ts';
import { isAllowed } from './destinations.ts';
import { nodeCrypto, sha256 } from './digest.ts';
import { type Labels, own, type Policy, type ToolPolicy } from './policy.ts';
import { sendPartsOf } from './send-parts.ts';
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

/** Those that no allowlist clears come first, so that many harmless ones cannot push them out of sight. */
function shownDestinations(tool: ToolPolicy | undefined, args: unknown): string[] {
  const parts = tool?.destinations.length && isPlainObject(args) ? sendPartsOf(args, tool.destinations) : undefined;
  if (!tool || !parts) return [];
  const all = [...new Set([...parts.declared, ...parts.implied])];
  const shown = [false, true]
    .flatMap((isCleared) => all.filter((value) => isAllowed(value, tool.allow) === isCleared))
    .slice(0, MAX_SHOWN_DESTINATIONS)
    .map((value) => value.slice(0, 501));
  return all.length > shown.length ? [...shown, `and ${all.length - shown.length} more`] : shown;
}

/**
 * Records a question. One that is open already keeps its id, and now tells what has been read since. Past the limit
 * the oldest is dropped, and its call must be asked about again.
 */
export function openApproval(
  policy: Policy,
  state: GuardState,
  call: ToolCall,
  { digest, reason, brings }: { digest: string; reason: string; brings: Labels },
): PendingApproval {
  const tool = own(policy.tools, call.tool);
  const destinations = shownDestinations(tool, call.args);
  const read = { ...(tool && brings.private !== undefined && { private: brings.private }), ...state.labels };
  const wording = { question: questionFor(call, reason, read, destinations), read };
  const open = state.approvals.find((approval) => approval.digest === digest);
  if (open) return Object.assign(open, wording);
  const pending: PendingApproval = {
    id: nodeCrypto().randomUUID(),
    tool: call.tool.slice(0, 200),
    ...wording,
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
