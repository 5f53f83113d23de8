import { canonicalJson } from './arguments.ts';
import { newId, sha256 } from './digest.ts';
import { type Labels, own, type Policy } from './policy.ts';
import { questionFor, shownDestinations } from './question.ts';
import type { GuardState, PendingApproval } from './state.ts';
import type { Approval, CallKind, Summary, ToolCall } from './types.ts';

const MAX_PENDING = 64;

/** Undefined when the arguments are not plain data, so that nothing could be bound to them. */
export function digestOf(policy: Policy, { tool, id, args }: ToolCall): string | undefined {
  const text = canonicalJson([policy.session, tool, id, args ?? {}]);
  return text && sha256(text);
}

interface Opening {
  digest: string;
  why: string;
  brings: Labels;
  summary?: Summary;
  kind?: CallKind;
}

/**
 * Records a question. One that is open already keeps its id, and now tells what has been read since. Past the limit
 * the oldest is dropped, and its call must be asked about again.
 */
export function openApproval(
  policy: Policy,
  state: GuardState,
  call: ToolCall,
  { digest, why, brings, summary, kind }: Opening,
): PendingApproval {
  const tool = own(policy.tools, call.tool);
  const destinations = shownDestinations(tool, call.args);
  const read = { ...(tool && brings.private !== undefined && { private: brings.private }), ...state.labels };
  const wording = {
    question: questionFor(call, tool, { why, read, destinations, summary }),
    read,
    ...(kind && { kind }),
  };
  const open = state.approvals.find((approval) => approval.digest === digest);
  if (open) return Object.assign(open, wording);
  const pending: PendingApproval = {
    id: newId(),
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
