import type { Flow } from '../analysis/flow.ts';
import type { ChangeKind } from '../model/vocabulary.ts';
import type { Draft } from './draft.ts';

/** A structural change that could be made to a model. */
export interface Proposal {
  kind: ChangeKind;
  target: string;
  /** The session, or the tool that reads a secret, when the change applies there alone. */
  in?: string;
  /** Multiplies the cost of its kind. Default: 1. */
  weight?: number;
  /** For a split: the id of the session that it adds. */
  reader?: string;
  summary(): string;
  /** What stops working. */
  loses?(): string;
  endsJob?: boolean;
  apply(draft: Draft): void;
}

export interface Candidate extends Proposal {
  index: number;
  cost: number;
}

export interface Survey {
  /** The flow of the model as it stands. */
  flow: Flow;
  /** An id that no element has. The same text always gives the same id. */
  newId(wanted: string): string;
  /** An element as a sentence names it. */
  name(id: string): string;
}

export const without = (ids: readonly string[] | undefined, gone: ReadonlySet<string> | string): string[] =>
  (ids ?? []).filter((id) => (typeof gone === 'string' ? id !== gone : !gone.has(id)));

export function listed(names: readonly string[], most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}
