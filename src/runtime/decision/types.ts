import type { Effect } from '../../core/model/vocabulary.ts';
import type { Labels } from './policy.ts';

export interface ToolCall {
  tool: string;
  args?: unknown;
  /** The framework's id for the call. With it, an approval holds for that call alone. */
  id?: string;
}

export type Action = 'allow' | 'ask' | 'deny';

/** Which rule decided. Programs match on this; the reason is for people. */
export type Rule =
  | 'not-steered'
  | 'read-only'
  | 'delegate'
  | 'cleared-destination'
  | 'verbatim-send'
  | 'within-budget'
  | 'approved'
  | 'approval-control'
  | 'effect'
  | 'unknown-tool'
  | 'unexpected-arguments'
  | 'no-destination'
  | 'uncleared-destination'
  | 'foreign-link'
  | 'untracked-store'
  | 'objection'
  | 'locked'
  | 'withheld-tool'
  | 'budget'
  | 'guard-failure';

/** What the host holds against one call, whatever the session has read. It can only make the decision stricter. */
export interface Objection {
  action: 'ask' | 'deny';
  reason: string;
}

export interface DecideOptions {
  /** False when nobody is there to answer: what would be asked is then denied. */
  canAsk?: boolean;
  objection?: Objection;
}

/** A question that waits for a person. */
export interface Approval {
  id: string;
  tool: string;
  /** What was read, what would leave and where to, as plain text. */
  question: string;
  read: Labels;
  effects: Effect[];
  destinations: string[];
  /** In milliseconds since 1970. */
  expiresAt: number;
}

export interface Decision {
  action: Action;
  rule: Rule;
  reason: string;
  /** Present when the action is `ask`. */
  approval?: Approval;
}
