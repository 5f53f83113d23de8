import { WireError } from './json.ts';
import { EventSplitter, MAX_EVENT_LENGTH, type StreamEvent, writeEvent } from './sse.ts';
import type { Api, Call, Notices, StreamReader, TextFilter } from './types.ts';

export interface GateOptions {
  send(text: string): void;
  /** Gives a notice for each call that must not pass. */
  judge(calls: Call[]): Promise<Notices>;
  asRefusal?: boolean;
  onText?: (piece: string) => void;
  /** Runs after the last verdict, and before the application learns that the reply is whole. */
  onEnd?: (replyId: string | undefined) => Promise<void>;
  newFilter?: () => TextFilter;
}

/**
 * Passes a streamed reply on. Text goes at once. From the first part of a call, events wait in order until the reply
 * ends or its text goes on; then the calls are judged. Whatever throws, what waits is never sent.
 */
export class StreamGate {
  readonly #options: GateOptions;
  readonly #splitter = new EventSplitter();
  readonly #reader: StreamReader;
  readonly #filter: ((event: StreamEvent) => StreamEvent[]) | undefined;
  readonly #notices = new Map<Call, string>();
  #waiting: StreamEvent[] = [];
  #waitingLength = 0;
  #out = '';
  #hasEnded = false;
  #hasFailed = false;

  constructor(api: Api, options: GateOptions) {
    this.#options = options;
    this.#reader = api.readStream(options.onText);
    this.#filter = options.newFilter && api.filterStream(options.newFilter);
  }

  get isHolding(): boolean {
    return this.#waiting.length > 0;
  }

  push(chunk: string): Promise<void> {
    return this.#take(this.#splitter.push(chunk));
  }

  /** Throws if the stream stopped with a call still waiting. */
  async end(): Promise<void> {
    await this.#take(this.#splitter.end());
    if (this.isHolding) throw new WireError('The stream stopped before the reply was whole.');
  }

  async #take(events: Iterable<StreamEvent>): Promise<void> {
    try {
      for (const event of events) {
        const kind = this.#reader.read(event);
        if (kind === 'error') {
          this.#hasFailed = true;
          this.#waiting = [];
          this.#out += writeEvent(event);
        } else if (this.#hasFailed) {
          if (event.done || !event.data) this.#out += writeEvent(event);
        } else if (kind === 'call' || kind === 'end' || this.isHolding) {
          this.#hold(event);
          if (kind === 'end' || kind === 'text') await this.#settle(kind === 'end');
        } else this.#pass([event]);
      }
    } finally {
      this.#flush();
    }
  }

  #hold(event: StreamEvent): void {
    this.#waiting.push(event);
    this.#waitingLength += event.raw?.length ?? 0;
    if (this.#waitingLength > MAX_EVENT_LENGTH) throw new WireError('The calls of one reply are over 64 MiB.');
  }

  async #settle(isEnd: boolean): Promise<void> {
    const calls = this.#reader.takeCalls();
    if (!calls) {
      if (isEnd) throw new WireError('The reply ended with a call unfinished.');
      return;
    }
    if (calls.length > 0) {
      this.#flush();
      for (const [call, notice] of await this.#options.judge(calls)) this.#notices.set(call, notice);
    }
    if (isEnd && !this.#hasEnded) {
      this.#hasEnded = true;
      await this.#options.onEnd?.(this.#reader.id);
    }
    this.#pass(this.#waiting);
    this.#waiting = [];
    this.#waitingLength = 0;
  }

  #pass(events: StreamEvent[]): void {
    const kept =
      this.#notices.size > 0 ? this.#reader.withhold(events, this.#notices, this.#options.asRefusal) : events;
    for (const event of this.#filter ? kept.flatMap(this.#filter) : kept) this.#out += writeEvent(event);
  }

  #flush(): void {
    if (this.#out !== '') this.#options.send(this.#out);
    this.#out = '';
  }
}
