import type { Change, Place } from '../syntax/place.ts';
import type { ReplyTaint, SecretTaint, Taint, TextTaint } from '../values/taint.ts';
import { isReply } from '../values/taint.ts';
import type { ToolAct } from './acts.ts';
import type { Approval, Step } from './state.ts';

/** A tool that a model may use unasked. */
export interface Grant {
  name: string;
  acts: readonly ToolAct[];
  /** It may do more than its acts. */
  isUnknown?: boolean;
  /** Whether it refuses to read a path. */
  refuses?(path: string): boolean;
  /** It may or may not be granted, so its findings are possible ones. */
  assumed?: boolean;
  place?: Place;
  advice?: string;
  /** What takes it away. */
  change?: Change;
}

/** A grant as it works out in its job. */
export interface Tool {
  grant: Grant;
  /** The worst that it comes to there: `RUN`, `PUSH`, `NETWORK` or `COMMENT`. */
  act?: ToolAct;
  reads: readonly SecretTaint[];
  /** For a shell: what code in the job can take, if anything. */
  privilege?: string;
}

/** Something that a later step does with the reply, or with the files that the model changed. */
export interface Outlet {
  kind: 'code' | 'push' | 'publish' | 'unknown' | 'pull-request';
  step: Step;
  place: Place;
  name: string;
  advice: string;
  privilege?: string;
  approval?: Approval;
  /** Each `${{ }}` that pastes the reply into a script. */
  pasted?: readonly string[];
}

/** One call to a model, in one way that the workflow starts. */
export interface LlmCall extends ReplyTaint {
  step: Step;
  /** A short word for ids, such as `claude`. */
  agent: string;
  place: Place;
  /** Tells apart two calls in one step. */
  site: string;
  texts: readonly TextTaint[];
  /** The calls whose replies it reads. */
  follows: readonly LlmCall[];
  /** Secrets that are in the prompt itself. */
  told: readonly SecretTaint[];
  tools: readonly Tool[];
  outlets: Outlet[];
  /** Changes that would restore a defence of the agent's own. */
  changes: readonly Change[];
}

/** The calls whose replies are among the taints. */
export const callsIn = (taints: readonly Taint[]): LlmCall[] => taints.filter(isReply) as LlmCall[];

/** Whether a tool at most reads and edits files. */
export const isQuiet = ({ act, grant }: Tool): boolean => !act && !grant.isUnknown;
