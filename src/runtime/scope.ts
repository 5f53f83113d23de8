import { InputError } from '../core/errors.ts';
import { type Labels, mergeLabels } from './decision/policy.ts';
import { checkState, type GuardState, newState } from './decision/state.ts';
import type { StateStorage } from './storage.ts';

interface ScopeOptions {
  state?: unknown;
  storage?: StateStorage;
  correlationId?: string;
}

/** The state that a guard shares with its delegates, and the queue that orders their work on it. */
export class Scope {
  readonly #storage: StateStorage | undefined;
  readonly #state: GuardState;
  #correlationId: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #toInclude: (() => Promise<Labels>)[] = [];
  // Labels that are not yet saved. They stay here if the storage fails, so that a later decision still sees them.
  #unsaved: Labels = {};

  constructor({ state, storage, correlationId }: ScopeOptions) {
    if (state !== undefined && storage) {
      throw new InputError({ code: 'ERR_USAGE', message: 'Give a guard `state` or `storage`, not both.' });
    }
    this.#storage = storage;
    this.#state = state === undefined ? newState() : structuredClone(checkState(state));
    this.#correlationId = correlationId;
  }

  get correlationId(): string {
    this.#correlationId ??= crypto.randomUUID();
    return this.#correlationId;
  }

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Adds labels with the next update. */
  include(labels: () => Promise<Labels>): void {
    this.#toInclude.push(labels);
  }

  /** Gives the result of `change`, and the session's labels if `added` set one. */
  async update<T>(added: Labels, change: (state: GuardState) => T): Promise<[T, Labels | undefined]> {
    this.#unsaved = mergeLabels(this.#unsaved, added);
    for (let next = this.#toInclude[0]; next; next = this.#toInclude[0]) {
      this.#unsaved = mergeLabels(this.#unsaved, await next());
      this.#toInclude.shift();
    }
    let outcome: [T, Labels | undefined] | undefined;
    const apply = (state: GuardState): GuardState => {
      const before = state.labels;
      const labels = mergeLabels(before, this.#unsaved);
      const gained = labels.untrusted !== before.untrusted || labels.private !== before.private;
      state.labels = labels;
      outcome = [change(state), gained ? labels : undefined];
      return state;
    };
    if (this.#storage)
      await this.#storage.update((saved) => apply(saved === undefined ? newState() : checkState(saved)));
    else apply(this.#state);
    if (!outcome) throw new Error('The state storage did not run the update.');
    this.#unsaved = {};
    return outcome;
  }
}
