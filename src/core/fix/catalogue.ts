import type { Flow } from '../analysis/flow.ts';
import { appendTo } from '../collections.ts';
import type { Model } from '../model/schema.ts';
import type { Wording } from '../rules/wording.ts';
import type { Candidate, Proposal } from './candidate.ts';
import { pricing } from './costs.ts';
import { Draft, idMaker } from './draft.ts';
import { proposals } from './proposals.ts';

const NONE: readonly Candidate[] = [];

/** The changes that may be made to one model, with their costs. Any subset of them can be applied together. */
export class Catalogue {
  readonly all: Candidate[] = [];
  readonly #model: Model;
  readonly #everywhere = new Map<string, Candidate[]>();
  readonly #local = new Map<string, Map<string, Candidate[]>>();
  readonly #splitByReader = new Map<string, Candidate>();

  constructor(flow: Flow, wording: Wording, isAllowed: (proposal: Proposal) => boolean = () => true) {
    this.#model = flow.graph.model;
    const price = pricing(this.#model);
    for (const proposal of proposals({ flow, newId: idMaker(this.#model), name: (id) => wording.name(id) })) {
      const cost = price(proposal.kind, proposal.target);
      if (cost === undefined || !isAllowed(proposal)) continue;
      const candidate = Object.assign(proposal, { index: this.all.length, cost: cost * (proposal.weight ?? 1) });
      this.all.push(candidate);
      if (candidate.reader !== undefined) this.#splitByReader.set(candidate.reader, candidate);
      if (candidate.in !== undefined && !this.#local.has(candidate.in)) this.#local.set(candidate.in, new Map());
      const index = candidate.in === undefined ? this.#everywhere : this.#local.get(candidate.in);
      appendTo(index as Map<string, Candidate[]>, candidate.target, candidate);
    }
  }

  /** The changes to an element itself. */
  on(target: string): readonly Candidate[] {
    return this.#everywhere.get(target) ?? NONE;
  }

  /** The changes to one holder's use of an element. */
  within(holder: string, target: string): readonly Candidate[] {
    return this.#local.get(this.home(holder))?.get(target) ?? NONE;
  }

  /** The split that adds a session, if one does. */
  creatorOf(session: string): Candidate | undefined {
    return this.#splitByReader.get(session);
  }

  /** The original session that a session is, or was split from. */
  home(session: string): string {
    return this.creatorOf(session)?.target ?? session;
  }

  /** `additions` is given the ids of the elements that each change adds. */
  apply(chosen: Iterable<Candidate>, additions?: Map<Candidate, string[]>): Model {
    const draft = new Draft(this.#model);
    // Splits come last, so that each divides what the other changes leave.
    const rank = ({ index, reader }: Candidate): number => index + (reader === undefined ? 0 : this.all.length);
    for (const candidate of [...chosen].sort((one, other) => rank(one) - rank(other))) {
      candidate.apply(draft);
      additions?.set(candidate, draft.added.splice(0));
    }
    return draft.model;
  }
}
