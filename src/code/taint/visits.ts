import { appendTo, remembered } from '../../core/collections.ts';
import type { Value } from '../flow/graph.ts';
import { DOUBT } from './marks.ts';
import type { Fact, Step } from './solver.ts';

/** Whose text it is: a session's, or a tool's. */
export interface Owner {
  /** Owners of one rank stand in for each other where many reach the same fact. */
  rank: number;
  /** A tool is judged by its own code, so none stands in for it there. */
  isTool?: boolean;
  /** It holds the text just until one of the callers that `ownerAt` names takes it. */
  isWrapper?: boolean;
}

/** One arrival of the search at a fact. */
export interface Visit<Who> {
  fact: Fact;
  owner: Who;
  /** What tells this way from the owner's others: where the text was first pasted, else the first call that it entered. */
  branch: Value | undefined;
  length: number;
  /** The calls, stores and pastes since the owner took the text. */
  turns: number;
  marks: number;
  doubt: number;
  step: Step | undefined;
  before: Visit<Who> | undefined;
}

/** How many owners of one rank are followed through one fact, and through one that is reached with some doubt. */
const MAX_OWNERS = 8;
const MAX_DOUBTFUL_OWNERS = 2;
const MAX_BRANCHES = 64;
/** Within this many steps of its arguments, the text is still in a tool's own code. */
const NEAR = 40;
/** Past this many second visits, and one more for each fact, a fact is visited once for each rank. No sink is lost by that. */
const MIN_VISITS = 20_000;

const keyOf = (owner: Owner): Owner | undefined => (owner.isWrapper ? undefined : owner);

/** Where a search has been, and so which further visits could show something new. */
export class Visits {
  #allowance: number;
  /** For each fact, the highest rank that has visited it, and its visits from each rank. */
  readonly #topRanks: Float32Array;
  readonly #counts = new Map<number, Uint32Array>();
  /** The branches by which each owner has come to each fact. All wrappers are one owner. */
  readonly #branches = new Map<Owner | undefined, Map<number, Visit<Owner>['branch'][]>>();

  constructor(facts: number, useful: number) {
    this.#allowance = MIN_VISITS + useful;
    this.#topRanks = new Float32Array(facts).fill(Number.NEGATIVE_INFINITY);
  }

  wants({ fact: { id }, owner, branch, doubt, length }: Visit<Owner>): boolean {
    const topRank = this.#topRanks[id] as number;
    if (topRank === Number.NEGATIVE_INFINITY) return true;
    if (doubt > DOUBT.guess || (this.#allowance <= 0 && !(owner.isTool && length < NEAR / 4)))
      return topRank < owner.rank;
    const isFar = doubt > DOUBT.dispatch || length > NEAR;
    const own = this.#branches.get(keyOf(owner))?.get(id);
    if (own) return !isFar && own.length < MAX_BRANCHES && !own.includes(branch);
    const peers = this.#counts.get(owner.rank)?.[id] ?? 0;
    return isFar ? peers < MAX_DOUBTFUL_OWNERS : owner.isTool || peers < MAX_OWNERS;
  }

  add({ fact: { id }, owner, branch }: Visit<Owner>): void {
    const topRank = this.#topRanks[id] as number;
    if (topRank !== Number.NEGATIVE_INFINITY) this.#allowance--;
    this.#topRanks[id] = Math.max(topRank, owner.rank);
    (remembered(this.#counts, owner.rank, () => new Uint32Array(this.#topRanks.length))[id] as number)++;
    appendTo(
      remembered(this.#branches, keyOf(owner), () => new Map()),
      id,
      branch,
    );
  }
}
