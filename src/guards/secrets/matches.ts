import type { SecretFinding, SecretKind, SecretOptions, SecretRule } from './kinds.ts';

export interface Match extends SecretFinding {
  /** Where the evidence starts. */
  from: number;
}

const FIELDS = 4;

/** One rule's matches, in order. They are packed, since a text of nothing but secrets has millions. */
class MatchQueue {
  #fields = new Int32Array(FIELDS * 4);
  #read = 0;
  #written = 0;
  readonly #kinds: SecretKind[] = [];

  push(kind: SecretKind, start: number, end: number, from: number): void {
    if (this.#written === this.#fields.length) {
      const grown = new Int32Array(this.#written * 2);
      grown.set(this.#fields);
      this.#fields = grown;
    }
    if (!this.#kinds.includes(kind)) this.#kinds.push(kind);
    this.#fields[this.#written++] = start;
    this.#fields[this.#written++] = end;
    this.#fields[this.#written++] = from;
    this.#fields[this.#written++] = this.#kinds.indexOf(kind);
  }

  get nextStart(): number {
    return this.#read < this.#written ? (this.#fields[this.#read] as number) : Number.POSITIVE_INFINITY;
  }

  shift(): Match {
    return {
      start: this.#next(),
      end: this.#next(),
      from: this.#next(),
      kind: this.#kinds[this.#next()] as SecretKind,
    };
  }

  #next(): number {
    return this.#fields[this.#read++] as number;
  }
}

/** Visits the matches in order of position. Those that overlap become one, named by the earliest rule among them. */
export function eachMatch(
  text: string,
  rules: SecretRule[],
  { disable, allow }: SecretOptions,
  visit: (match: Match) => void,
): void {
  const queues: MatchQueue[] = [];
  for (const rule of rules) {
    let queue: MatchQueue | undefined;
    rule.find(text, (kind, start, end, from = start) => {
      if (disable?.includes(kind) || allow?.includes(text.slice(start, end))) return;
      if (!queue) {
        queue = new MatchQueue();
        queues.push(queue);
      }
      queue.push(kind, start, end, from);
    });
  }
  let open: Match | undefined;
  let openRank = 0;
  while (queues.length > 0) {
    const queue = queues.reduce((first, other) => (other.nextStart < first.nextStart ? other : first));
    if (queue.nextStart > text.length) break;
    const [match, rank] = [queue.shift(), queues.indexOf(queue)];
    if (!open || match.start >= open.end) {
      if (open) visit(open);
      [open, openRank] = [match, rank];
      continue;
    }
    open.end = Math.max(open.end, match.end);
    open.from = Math.min(open.from, match.from);
    if (rank < openRank) [open.kind, openRank] = [match.kind, rank];
  }
  if (open) visit(open);
}
