import { closeApproval, digestOf, liveApprovals, openApproval, publicPart } from './approvals.ts';
import { chargeCall } from './budgets.ts';
import { judge, type Situation, type Verdict } from './judge.ts';
import { mergeLabels } from './policy.ts';
import type { DecideOptions, Decision, Objection, ToolCall } from './types.ts';

function withObjection(verdict: Verdict, objection: Objection | undefined): Verdict {
  if (!objection || verdict.action === 'deny') return verdict;
  const alsoAsked = verdict.action === 'ask' && objection.action === 'ask' ? ` ${verdict.reason}` : '';
  return {
    action: objection.action === 'ask' ? 'ask' : 'deny',
    rule: 'objection',
    reason: objection.reason + alsoAsked,
  };
}

function withApprovals(situation: Situation, call: ToolCall, { canAsk = true, objection }: DecideOptions): Decision {
  const { policy, state, brings } = situation;
  const { verbatim, ...decision } = withObjection(judge(situation, call), objection);
  if (verbatim !== undefined) state.verbatim.push(verbatim);
  if (decision.action !== 'ask') return decision;

  const digest = digestOf(policy, call);
  if (!digest) {
    const reason = `${decision.reason} Its arguments are too large or are not JSON, so nobody can approve them.`;
    return { action: 'deny', rule: 'unexpected-arguments', reason };
  }
  const granted = liveApprovals(state).find((approval) => approval.granted && approval.digest === digest);
  if (granted) {
    closeApproval(state, granted);
    return { action: 'allow', rule: 'approved', reason: `A person approved this call (${granted.id}).` };
  }
  if (!canAsk) return { ...decision, action: 'deny' };
  const pending = openApproval(policy, state, call, { digest, reason: decision.reason, brings });
  return { ...decision, approval: publicPart(pending) };
}

/** Decides a call and changes the state to match: it opens or uses an approval, charges budgets and sets labels. */
export function settle(situation: Situation, call: ToolCall, options: DecideOptions): Decision {
  const { policy, state, brings } = situation;
  const decision = withApprovals(situation, call, options);
  if (decision.action === 'allow') {
    chargeCall(policy.budgets, state.used, call.tool);
    // Set now, so that no call can be decided between this one's result and its observation.
    state.labels = mergeLabels(state.labels, brings);
  }
  return decision;
}
