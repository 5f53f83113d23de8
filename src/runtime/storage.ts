import { type Labels, mergeLabels } from './decision/policy.ts';
import type { GuardState } from './decision/state.ts';

/** Keeps one conversation's state where several requests, processes or replicas can reach it. */
export interface StateStorage {
  /**
   * Reads the state (undefined when there is none yet), passes it to `change`, and saves what that returns, with no
   * other update in between. `change` is synchronous and may be run again, so a compare-and-swap loop will do.
   */
  update(change: (saved: unknown) => GuardState): Promise<void>;
}

/** Keeps the labels of the model's stores, for every guard that reads or writes them. */
export interface StoreLabels {
  get(store: string): Labels | undefined | Promise<Labels | undefined>;
  /** Sets the given labels and keeps any others. Labels are never taken away. */
  add(store: string, labels: Labels): void | Promise<void>;
}

/** For stores that live and die with this process. A store that outlasts it needs labels that do too. */
export function memoryStoreLabels(): StoreLabels {
  const stores = new Map<string, Labels>();
  return {
    get: (store) => stores.get(store),
    add: (store, labels) => void stores.set(store, mergeLabels(stores.get(store), labels)),
  };
}
