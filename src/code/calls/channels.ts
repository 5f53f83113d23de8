import { remembered } from '../../core/collections.ts';
import type { SummaryRow } from '../../knowledge/libraries/rows.ts';
import { compose, NO_VALUES, receiverOf, Value } from '../flow/graph.ts';
import type { CallGraph } from './call-graph.ts';
import { Setter } from './pointees.ts';
import { select } from './selectors.ts';
import { callFor } from './summaries.ts';

// Every stream has these, so the name does not say which one is meant.
const COMMON = /^(?:data|end|error|close|exit|finish|open|message|connect\w*|disconnect|change|click)$/;

/** Where a browser extension's listener gets the function that it answers with. */
const RESPONDER = 2;

/** A signal is known by its variable, and an event by a constant. */
function nameIn(call: Value, { channel, by = [0] }: SummaryRow): string | undefined {
  const [named] = select(call, by);
  return (
    channel ?? (by[0] === 'receiver' || named?.op === 'constant' || named?.op === 'load' ? named?.text : undefined)
  );
}

/** Text that goes from `emit('name', …)` to `on('name', …)`, or from a queue's one end to the other. */
export class Channels {
  readonly #graph: CallGraph;
  readonly #cells = new Map<string, Value>();

  constructor(graph: CallGraph) {
    this.#graph = graph;
  }

  #cell(name: string, near: Value): Value {
    // `Events.RUN_CODE` is likely to be `'run-code'`.
    const key = name.toLowerCase().replace(/[-_:.]/g, '');
    const cell = remembered(this.#cells, key, () => new Value('merge', near.at, near.module.top, NO_VALUES, name));
    this.#graph.guessed.add(cell);
    return cell;
  }

  join(call: Value, row: SummaryRow): void {
    const name = nameIn(call, row);
    if (!name || COMMON.test(name)) return;
    const [channel, reply] = [this.#cell(name, call), row.answers ? this.#cell(`${name} reply`, call) : undefined];
    const afterName = call.inputs.slice(2);
    if (row.does === 'emits') {
      this.#send(call, row.on ? select(call, row.on) : afterName, channel, reply);
      return;
    }
    // An object that stands for a channel holds its messages, under whatever name it was handed on.
    if (row.by?.[0] === 'receiver') this.#graph.pointsTo.link(receiverOf(call) as Value, channel);
    const message = row.under ? compose(channel, [[row.under, channel]]) : channel;
    for (const listener of row.on ? select(call, row.on) : [afterName.at(-1) ?? call])
      if (listener === call) this.#graph.pointsTo.link(message, call);
      else this.#deliver(call, listener, new Array<Value>((row.parameter ?? 1) + 1).fill(message), reply);
  }

  #send(call: Value, messages: Value[], channel: Value, reply: Value | undefined): void {
    const { pointsTo } = this.#graph;
    for (const message of messages) pointsTo.link(message, channel);
    if (!reply) return;
    pointsTo.link(reply, call);
    const last = messages.at(-1);
    if (last?.op === 'function') callFor(this.#graph, call, [last, reply]);
  }

  /** A listener answers by returning, or through a function that it is given. */
  #deliver(call: Value, listener: Value, given: Value[], reply: Value | undefined): void {
    const { pointsTo } = this.#graph;
    if (reply) {
      given[RESPONDER] = new Value('merge', call.at, call.fn, NO_VALUES);
      pointsTo.add(given[RESPONDER], new Setter(reply));
    }
    const result = callFor(this.#graph, call, [listener, ...given]);
    if (reply) pointsTo.link(result, reply);
  }
}
