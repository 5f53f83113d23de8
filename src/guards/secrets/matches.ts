import { withoutColours } from './colours.ts';
import type { Report, SearchRule, SecretFinding, SecretKind, SecretOptions, SecretRule } from './kinds.ts';
import type { Signs } from './signs.ts';

export interface Rules {
  /** All of them, the most telling first. */
  ranked: SecretRule[];
  searches: SearchRule[];
  signs: Signs;
}

const FIELDS = 3;

/** One rule's matches, in order. They are packed, since a text of nothing but secrets has millions. */
class MatchQueue {
  #fields = new Int32Array(FIELDS * 4);
  #read = 0;
  #written = 0;
  readonly #kinds: SecretKind[] = [];

  push(kind: SecretKind, start: number, end: number): void {
    if (this.#written === this.#fields.length) {
      const grown = new Int32Array(this.#written * 2);
      grown.set(this.#fields);
      this.#fields = grown;
    }
    if (!this.#kinds.includes(kind)) this.#kinds.push(kind);
    // A sign may stand far before its secret, so one match can overtake the last few.
    let at = this.#written;
    while (at > 0 && (this.#fields[at - FIELDS] as number) > start) at -= FIELDS;
    if (at < this.#written) this.#fields.copyWithin(at + FIELDS, at, this.#written);
    this.#fields[at] = start;
    this.#fields[at + 1] = end;
    this.#fields[at + 2] = this.#kinds.indexOf(kind);
    this.#written += FIELDS;
  }

  get nextStart(): number {
    return this.#read < this.#written ? (this.#fields[this.#read] as number) : Number.POSITIVE_INFINITY;
  }

  shift(): SecretFinding {
    return {
      start: this.#next(),
      end: this.#next(),
      kind: this.#kinds[this.#next()] as SecretKind,
    };
  }

  #next(): number {
    return this.#fields[this.#read++] as number;
  }
}

/** Visits the matches in order of position. Those that overlap become one, named by the earliest rule among them. */
export function eachMatch(
  coloured: string,
  { ranked, searches, signs }: Rules,
  { disable, allow }: SecretOptions,
  visit: (match: SecretFinding) => void,
): void {
  const { text, original } = withoutColours(coloured);
  const queueOf = new Map<SecretRule, MatchQueue>();
  let current: SecretRule;
  const report: Report = (kind, start, end) => {
    if (disable?.includes(kind) || allow?.includes(text.slice(start, end))) return;
    if (!queueOf.has(current)) queueOf.set(current, new MatchQueue());
    queueOf.get(current)?.push(kind, original(start), original(end - 1) + 1);
  };
  for (const rule of searches) {
    current = rule;
    rule.find(text, report);
  }
  signs.scan(text, (rule, at) => {
    current = rule;
    return rule.findAt(text, at, report);
  });
  if (queueOf.size === 0) return;
  const queues = [...queueOf].sort(([a], [b]) => ranked.indexOf(a) - ranked.indexOf(b)).map(([, queue]) => queue);
  let open: SecretFinding | undefined;
  let openRank = 0;
  while (queues.length > 0) {
    const queue = queues.reduce((first, other) => (other.nextStart < first.nextStart ? other : first));
    if (queue.nextStart > coloured.length) break;
    const [match, rank] = [queue.shift(), queues.indexOf(queue)];
    if (!open || match.start >= open.end) {
      if (open) visit(open);
      [open, openRank] = [match, rank];
      continue;
    }
    open.end = Math.max(open.end, match.end);
    if (rank < openRank) [open.kind, openRank] = [match.kind, rank];
  }
  if (open) visit(open);
}
