import type { Labels } from '../../runtime/decision/policy.ts';
import type { Turn } from '../../wire/types.ts';
import { shortHash, unseen } from './history.ts';
import type { Mark, Store } from './store/store.ts';

const CLEAN: Mark = { labels: {} };
const DOUBT: Mark = { labels: unseen('a new prompt, which may be a summary of what another conversation has read') };

/**
 * A summary that is written elsewhere, in new words, looks like any new prompt. So once a conversation has read
 * untrusted text, only the prompts that were sent before then are known to be clean. What was read is not kept by API
 * key, since a short-lived token changes in the middle of a conversation.
 */
export class Summaries {
  readonly #store: Store;
  readonly #anyRead: string;
  readonly #namedRead: string | undefined;
  #isMarked = false;

  /** @param name The application's id for this conversation. */
  constructor(store: Store, session: string | undefined, name: string | undefined) {
    this.#store = store;
    this.#anyRead = shortHash('read', store.namespace, session);
    this.#namedRead = name && shortHash('read', store.namespace, session, name);
  }

  /** What a conversation with an id has read, under any key. */
  async labelsOfNamed(): Promise<Labels> {
    const key = this.#namedRead;
    return (key && (await this.#store.findMarks([key])).get(key)?.labels) || {};
  }

  /** The labels of a request's prompts. Those that come in time are remembered as clean, for their caller alone. */
  async labelsOfPrompts(turns: readonly Turn[], caller: string): Promise<Labels> {
    const prompts = turns.flatMap((turn) =>
      turn.role === 'user' || turn.role === 'system' ? shortHash('prompt', caller, turn.text) : [],
    );
    const marks = await this.#store.findMarks([this.#anyRead, ...prompts]);
    const fresh = prompts.filter((key) => !marks.has(key));
    if (fresh.length === 0) return {};
    if (marks.has(this.#anyRead)) return DOUBT.labels;
    await this.#store.addMarks(new Map(fresh.map((key) => [key, CLEAN])));
    return {};
  }

  /** Call it before the application gets untrusted text, or a call that will bring some. */
  async hasRead(labels: Labels): Promise<void> {
    if (labels.untrusted === undefined || this.#isMarked) return;
    const marks = new Map([[this.#anyRead, DOUBT]]);
    if (this.#namedRead) marks.set(this.#namedRead, { labels: unseen('an earlier part of this conversation') });
    await this.#store.addMarks(marks);
    this.#isMarked = true;
  }
}
