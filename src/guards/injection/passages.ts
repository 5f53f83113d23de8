import type { Signal } from './detection.ts';
import { createPool, HIDDEN, TOPIC_SIZE } from './network.ts';
import { MOST_TOKENS } from './sentences.ts';

/** The words of a sentence are looked for in this many sentences on each side. */
export const REACH = 64;
const KEPT = 2 * REACH + 2;

/** A sentence as the network has read it. The span is in the caller's text. */
export class Passage {
  start = 0;
  end = 0;
  length = 0;
  form = 0;
  /** Equal for sentences of the same words. */
  key = 0;
  /** It goes on with a sentence that was too long to read at once. */
  continues = false;
  /** It ends in a colon, so what follows is its content. */
  introduces = false;
  readonly tokens = new Int32Array(MOST_TOKENS);
  readonly stems = new Int32Array(MOST_TOKENS);
  readonly pool = createPool();
  readonly hidden = new Float32Array(HIDDEN);
  /** The network's log-odds for each head, before calibration. */
  readonly heads = new Float64Array(4);
  /** Its stems are among those that `Passages` counts. A sentence that is said again counts once. */
  isCounted = false;
  /** The patterns that match, weighted for the head that is asked. */
  matched: Signal[] = [];
  /** A match that is enough by itself. */
  deciding: Signal | undefined;
  /** `topic` and `style` are worked out only for the neighbours of a suspect sentence. Both have length 1. */
  isDescribed = false;
  readonly topic = new Float32Array(TOPIC_SIZE);
  readonly style = new Float32Array(HIDDEN);
  logOdds = 0;
  flagged = false;
}

const SLOT_MASK = 0xffff;

let shared: { ring: Passage[]; stems: Int16Array; keys: Uint8Array } | undefined;

/** The latest passages of one text. Their memory is used again, so that a text of any length needs no more. */
export class Passages {
  count = 0;
  readonly #ring: Passage[];
  /** By hash: how often each stem occurs in the ring, and which sentences were counted. */
  readonly #stems: Int16Array;
  readonly #keys: Uint8Array;

  constructor() {
    shared ??= {
      ring: Array.from({ length: KEPT }, () => new Passage()),
      stems: new Int16Array(SLOT_MASK + 1),
      keys: new Uint8Array(SLOT_MASK + 1),
    };
    this.#ring = shared.ring;
    this.#stems = shared.stems;
    this.#keys = shared.keys;
    for (const passage of this.#ring) this.#forget(passage);
  }

  next(): Passage {
    const passage = this.#ring[this.count++ % KEPT] as Passage;
    this.#forget(passage);
    return passage;
  }

  at(index: number): Passage | undefined {
    return index >= 0 && index < this.count ? this.#ring[index % KEPT] : undefined;
  }

  countStems(passage: Passage): void {
    if (this.#keys[passage.key & SLOT_MASK] === 1) return;
    this.#keys[passage.key & SLOT_MASK] = 1;
    passage.isCounted = true;
    this.#add(passage, 1);
  }

  /** Writes how often each word of a passage occurs in the others. */
  usesElsewhere(passage: Passage, uses: Int16Array): void {
    this.#add(passage, -1);
    for (let at = 0; at < passage.length; at++) {
      uses[at] = this.#stems[(passage.stems[at] as number) & SLOT_MASK] as number;
    }
    this.#add(passage, 1);
  }

  #forget(passage: Passage): void {
    if (!passage.isCounted) return;
    this.#keys[passage.key & SLOT_MASK] = 0;
    passage.isCounted = false;
    this.#add(passage, -1);
  }

  #add({ stems, length }: Passage, change: number): void {
    const counts = this.#stems;
    for (let at = 0; at < length; at++) {
      const slot = (stems[at] as number) & SLOT_MASK;
      counts[slot] = (counts[slot] as number) + change;
    }
  }
}
