import { capturesOf } from '../../core/collections.ts';
import type { CallGraph } from '../calls/call-graph.ts';
import type { Constants } from '../calls/constants.ts';
import { partsOf, select } from '../calls/selectors.ts';
import { argumentOf, compose, nameOf, receiverOf, Value } from '../flow/graph.ts';
import { STORED, UNSURE } from './marks.ts';
import type { Sinks } from './sinks.ts';

const NAME = '["`\\[]?(?:\\w+\\.)?(\\w+)["`\\]]?';
const INSERT = new RegExp(`\\b(?:insert|replace)\\s+(?:or\\s+\\w+\\s+)?into\\s+${NAME}\\s*(?:\\(([^)]*)\\))?`, 'i');
const UPDATE = new RegExp(`\\bupdate\\s+${NAME}\\s+set\\s([^]*)`, 'i');
const SELECT = new RegExp(`\\bselect\\s([^]*?)\\bfrom\\s+${NAME}`, 'i');
const PLACEHOLDER = /(\w+)["`]?\s*=\s*(?:\?|%s|\$\d|:\w|\uE000|case\b|\w+\s*\()/gi;
const NAMES_TABLE = /^(?:from_?|table|insert|update|into|collection|selectFrom|insertInto)$/;

const fieldOf = (at: Value, object: Value, key: string | undefined): Value =>
  new Value('load', at.at, object.fn, [object], key);

/** Joins the code that writes a table, a cache or a file of a fixed name to the code that reads it. */
export class Stores {
  /** For each path with a fixed name, the cell that stands for that file. */
  readonly files = new Map<Value, Value>();
  readonly #graph: CallGraph;
  readonly #constants: Constants;
  readonly #sinks: Sinks;
  readonly #cells = new Map<string, Value>();
  readonly #queries = new Set<Value>();
  /** For the hops of the statement that is being read. */
  #marks = 0;

  constructor(graph: CallGraph, constants: Constants, sinks: Sinks) {
    this.#graph = graph;
    this.#constants = constants;
    this.#sinks = sinks;
  }

  isQuery(call: Value): boolean {
    return this.#queries.has(call);
  }

  #cell(name: string, near: Value): Value {
    const key = name.toLowerCase().replace(/_|s$/g, '');
    if (!this.#cells.has(key)) this.#cells.set(key, new Value('merge', near.at, near.module.top, [], name));
    return this.#cells.get(key) as Value;
  }

  /** Each end of a store is a line of the trace. */
  #hop(from: Value, to: Value, call: Value): void {
    const hop = new Value('merge', call.at, call.fn, []);
    this.#graph.hops.set(hop, this.#marks | (to.op === 'merge' ? STORED : 0));
    this.#graph.pointsTo.link(from, hop);
    this.#graph.pointsTo.link(hop, to);
  }

  add(call: Value): void {
    const sinks = this.#sinks.at(call).filter(({ row }) => !row.fallback);
    const statement =
      call.form === 'tagged' && /[sS]ql|SQL|Raw$/.test(nameOf(call.first))
        ? call.inputs[1]
        : sinks.find(({ use, row }) => use === 'sql' && !row.wrapper)?.operand;
    // A call such as `text(…)` wraps a statement for another to run.
    if (statement && !this.#graph.summariesOf(call).some(({ does }) => does === 'copies')) this.#sql(call, statement);
    for (const { use, operand } of sinks)
      if (use === 'file' || use === 'program' || use === 'shell') this.#file(operand, use === 'file');
    for (const row of this.#graph.summariesOf(call)) {
      if (this.#graph.isOwn(call) || (row.does !== 'saves' && row.does !== 'loads')) continue;
      const table = this.#cell(this.#tableOf(call), call);
      this.#noteQuery(call, call.inputs.slice(1));
      if (row.does === 'loads') this.#give(table, call, nameOf(call.first) === 'select' ? 'data' : undefined);
      for (const selector of row.does === 'saves' ? (row.on ?? [0]) : []) {
        const [argument, [field]] = partsOf(selector);
        for (const given of select(call, [argument]))
          this.#hop(field ? fieldOf(call, given, field) : given, table, call);
      }
    }
  }

  #noteQuery(site: Value, operands: Value[]): void {
    this.#queries.add(site);
    for (const operand of operands)
      this.#sinks.add({ site, operand, fields: [], use: 'query', row: { kind: 'query' }, marks: 0 });
  }

  /** `db.insert(notes).values(…)` names its table in the chain, and `prisma.note.create(…)` in its object. */
  #tableOf(call: Value): string {
    for (let link: Value | undefined = call; link?.op === 'call'; link = receiverOf(link)) {
      const named = NAMES_TABLE.test(nameOf(link.first)) ? argumentOf(link, 0) : undefined;
      if (named?.text && named.op !== 'record' && (link !== call || nameOf(link.first) === 'from')) return named.text;
    }
    return receiverOf(call)?.text ?? '';
  }

  /** Libraries hand rows over as they are, or under a key. */
  #give(rows: Value, call: Value, key: string | undefined): void {
    this.#hop(rows, call, call);
    if (key) this.#hop(compose(rows, [[key, rows]]), call, call);
  }

  #sql(call: Value, statement: Value): void {
    // `prepare(text).run(values)`
    const runs =
      nameOf(call.first) === 'prepare' ? call.uses.flatMap(({ op, uses }) => (op === 'method' ? uses : [])) : [call];
    const fetches =
      receiverOf(call)?.uses.filter(
        ({ op, text, fn }) => op === 'method' && fn === call.fn && text?.startsWith('fetch'),
      ) ?? [];
    for (const run of runs) {
      const given =
        run.form === 'tagged'
          ? statement.inputs.filter(({ op }) => op !== 'constant')
          : run.inputs.slice(run === call ? 2 : 1);
      this.#noteQuery(run, given);
      const texts = this.#constants.of(statement);
      // A helper that runs its callers' statements does not give one caller's rows to the next.
      this.#marks = texts.length > 1 ? UNSURE : 0;
      for (const text of texts) {
        this.#save(run, text, given.length === 1 && given[0]?.op === 'list' ? given[0].inputs : given);
        for (const result of [run, ...fetches.flatMap(({ uses }) => uses)]) this.#load(result, text);
      }
      this.#marks = 0;
    }
  }

  #save(call: Value, text: string, values: Value[]): void {
    const [insert, update] = [INSERT.exec(text), UPDATE.exec(text)];
    const table = insert?.[1] ?? update?.[1];
    if (!table) return;
    const columns = insert ? (insert[2]?.match(/\w+/g) ?? []) : capturesOf(update?.[2] ?? '', PLACEHOLDER);
    const cell = this.#cell(table, call);
    if (columns.length >= values.length && values.every(({ op }) => op !== 'record'))
      this.#hop(
        compose(
          call,
          values.map((value, index) => [columns[index] as string, value]),
        ),
        cell,
        call,
      );
    else if (columns.length > 0 && values.every(({ op }) => op !== 'record'))
      for (const value of values)
        this.#hop(
          compose(
            call,
            columns.map((column) => [column, value]),
          ),
          cell,
          call,
        );
    else for (const value of values) this.#hop(value, cell, call);
  }

  #load(call: Value, text: string): void {
    const [, list = '', table] = SELECT.exec(text) ?? [];
    if (!table) return;
    const cell = this.#cell(table, call);
    const columns = list.split(',').map((column) => /(\w+|\*)["`]?\s*$/.exec(column)?.[1] ?? '');
    const key = call.module.language === 'script' ? 'rows' : undefined;
    if (columns.includes('*')) {
      this.#give(cell, call, key);
      // The position of each column is not known, so any may be the one.
      if (!key) this.#give(fieldOf(cell, cell, undefined), call, key);
      return;
    }
    const fields = columns.flatMap((column, index): [string, Value][] =>
      [column, String(index)].map((name) => [name, fieldOf(cell, cell, column)]),
    );
    this.#give(compose(cell, fields), call, key);
  }

  /** What is written to a file of a fixed name is there for every call that names it. */
  #file(operand: Value, isPath: boolean): void {
    const words = operand.op === 'list' ? operand.inputs : [operand];
    for (const word of words) {
      const names = this.#constants.of(word).flatMap((text) => /(?:^|[/ ])([\w.-]+\.\w+)$/.exec(text)?.[1] ?? []);
      for (const name of names) {
        const cell = this.#cell(`file ${name}`, word);
        if (isPath) this.files.set(word, cell);
        this.#graph.pointsTo.link(cell, word);
      }
    }
  }
}
