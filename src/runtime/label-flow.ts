import { InputError } from '../core/errors.ts';
import { quote } from './decision/arguments.ts';
import { type Labels, mergeLabels, own, type Policy, relabel } from './decision/policy.ts';
import { isLabels } from './decision/state.ts';
import type { StoreLabels } from './storage.ts';

interface FlowOptions {
  stores?: StoreLabels;
  trackDelegates?: boolean;
}

/** Says which labels enter a session, and passes its labels on to the stores that it writes. */
export class LabelFlow {
  readonly #policy: Policy;
  readonly #stores: StoreLabels | undefined;
  readonly #fixed: Labels;

  /** @param sharesCaller Whether the caller's labels arrive through a shared state, so need not be assumed. */
  constructor(policy: Policy, { stores, trackDelegates }: FlowOptions, sharesCaller: boolean) {
    this.#policy = policy;
    this.#stores = stores;
    const delegates = trackDelegates ? [] : Object.values(policy.delegates);
    this.#fixed = mergeLabels(policy.start, sharesCaller ? undefined : policy.callers, ...delegates);
  }

  static checked(labels: unknown): Labels {
    if (isLabels(labels)) return labels;
    const message = "Labels are `untrusted` and `private`, each with its cause as text: { untrusted: 'a web page' }.";
    throw new InputError({ code: 'ERR_INVALID', message });
  }

  /** Read again for every decision, since a context is filled again on every turn. */
  atStart(): Promise<Labels> {
    return this.#withStores(this.#fixed, this.#policy.contextStores);
  }

  async broughtBy(name: string): Promise<Labels> {
    const tool = own(this.#policy.tools, name);
    if (tool) return this.#withStores(tool.brings, tool.readsStores);
    const cause = `the result of ${quote(name)}, a tool that the threat model lacks`;
    return own(this.#policy.delegates, name) ?? { untrusted: cause, private: cause };
  }

  async recordWrites(name: string, labels: Labels): Promise<void> {
    if (!this.#stores || (labels.untrusted ?? labels.private) === undefined) return;
    const written = relabel(labels, () => `written by ${this.#policy.session}`);
    for (const store of own(this.#policy.tools, name)?.writesStores ?? []) await this.#stores.add(store, written);
  }

  async #withStores(labels: Labels, stores: readonly string[]): Promise<Labels> {
    let all = labels;
    for (const store of stores) all = mergeLabels(all, await this.#labelsOf(store));
    return all;
  }

  async #labelsOf(store: string): Promise<Labels | undefined> {
    const { worst, unseen } = own(this.#policy.stores, store) ?? {};
    if (!this.#stores) return worst;
    let recorded: Labels;
    try {
      recorded = LabelFlow.checked((await this.#stores.get(store)) ?? {});
    } catch {
      recorded = { untrusted: 'whose labels could not be read', private: 'whose labels could not be read' };
    }
    return mergeLabels(
      unseen,
      relabel(recorded, (cause) => `the store ${store}, ${cause}`),
    );
  }
}
