import type { ChangeKind } from '../../../core/model/vocabulary.ts';
import type { Power } from '../../agent-rules/commands.ts';
import type { Place } from '../place.ts';
import type { Approval, Step } from '../run/state.ts';
import type { SecretMark, TextMark } from '../values/marks.ts';

/**
 * Beyond what a command can do: `read` the workspace, `read-anywhere` on the disk, `comment` through a tool that expands
 * no variable, or do something `unknown`.
 */
export type Ability = Power | 'read' | 'read-anywhere' | 'comment' | 'unknown';

/** Puts `text` in place of the words at `place`. With `key`, sets that key there. With neither, removes the key. */
export interface Change {
  kind: ChangeKind;
  summary: string;
  place: Place;
  text?: string;
  key?: string;
}

/** A tool that a model may use unasked. */
export interface Grant {
  name: string;
  abilities: readonly Ability[];
  /** What it may edit, if not the whole workspace. */
  editsOnly?: string;
  place?: Place;
  advice?: string;
  /** What takes it away. */
  change?: Change;
}

export type ToolKind = 'shell' | 'push' | 'network' | 'post' | 'unknown' | 'quiet';

/** A grant as it works out in its job. */
export interface Tool {
  grant: Grant;
  kind: ToolKind;
  reads: readonly SecretMark[];
  /** For a shell: what code in the job can take, if anything. */
  stake?: string;
}

/** Something that a later step does with the reply, or with the files that the model changed. */
export interface Outlet {
  kind: 'code' | 'push' | 'publish' | 'unknown' | 'pull-request';
  step: Step;
  place: Place;
  name: string;
  advice: string;
  stake?: string;
  approval?: Approval;
  /** Each `${{ }}` that pastes the reply into a script. */
  pasted?: readonly string[];
}

/** One call to a model, in one way that the workflow starts. */
export interface ModelCall {
  step: Step;
  /** A short word for ids, such as `claude`. */
  agent: string;
  place: Place;
  /** Tells apart two calls in one step. */
  site: string;
  texts: readonly TextMark[];
  /** The calls whose replies it reads. */
  follows: readonly ModelCall[];
  /** Secrets that are in the prompt itself. */
  told: readonly SecretMark[];
  tools: readonly Tool[];
  outlets: Outlet[];
  /** Changes that would restore a defence of the agent's own. */
  changes: readonly Change[];
}
