import type { Labels } from '../../runtime/decision/policy.ts';
import type { Turn } from '../../wire/types.ts';
import { shortHash, unseen } from './history.ts';
import type { Mark, Store } from './store/store.ts';

const CLEAN: Mark = { labels: {} };
const DOUBT: Mark = {
  labels: unseen('a new prompt, which may be a summary of what another conversation with this key has read'),
};

/**
 * Whoever sends one API key. A summary that is written elsewhere, in new words, looks like any new prompt. So once one
 * of a caller's conversations has read untrusted text, only the prompts that it sent before then are known to be clean.
 */
export class Caller {
  readonly #store: Store;
  readonly #name: string;
  readonly #key: string;
  #isMarked = false;

  constructor(store: Store, name: string) {
    this.#store = store;
    this.#name = name;
    this.#key = shortHash('caller', name);
  }

  /** The labels of a request's prompts. Those that come in time are remembered as clean. */
  async labelsOf(turns: readonly Turn[]): Promise<Labels> {
    const prompts = turns.flatMap((turn) =>
      turn.role === 'user' || turn.role === 'system' ? shortHash('prompt', this.#name, turn.text) : [],
    );
    const marks = await this.#store.findMarks([this.#key, ...prompts]);
    const fresh = prompts.filter((key) => !marks.has(key));
    if (fresh.length === 0) return {};
    if (marks.has(this.#key)) return DOUBT.labels;
    await this.#store.addMarks(new Map(fresh.map((key) => [key, CLEAN])));
    return {};
  }

  /** Call it before the application gets untrusted text, or a call that will bring some. */
  async hasRead({ untrusted }: Labels): Promise<void> {
    if (untrusted === undefined || this.#isMarked) return;
    await this.#store.addMarks(new Map([[this.#key, DOUBT]]));
    this.#isMarked = true;
  }
}
