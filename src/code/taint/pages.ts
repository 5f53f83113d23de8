import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import { HOLE } from '../calls/constants.ts';
import type { Handler } from '../entries/handlers.ts';
import { argumentOf, compose, type Fn, nameOf, Value } from '../flow/graph.ts';
import { PAGE_PATH } from '../languages.ts';
import type { Program } from '../program.ts';
import { wordsOf } from './addresses.ts';
import { safeFor } from './marks.ts';

const SOCKET = '\0socket';
const ELSEWHERE = '\0elsewhere';
const MARKUP = /<(?:html|body|div|p|h\d|span|pre|ul|li|table|br|b)\b[^>]*>/i;

/** An example's page listens to the example's own server. */
const socketNear = ({ module }: Value): string => SOCKET + (EXAMPLE_FOLDER.exec(module.file.path)?.[0] ?? '');

/** The last part of an address that the code spells out, by which a request is matched with its route. */
const keyOf = (address: string): string | undefined => wordsOf(address).at(-1)?.toLowerCase();

/** A serverless function returns its answer beside a status. */
function bodyOf(exit: Value): Value {
  const [answer] = exit.inputs;
  return (answer && argumentOf(answer, 'statusCode') && argumentOf(answer, 'body')) || exit;
}

/** Joins what a server answers to the scripts of its pages. */
export class Pages {
  readonly #program: Program;
  readonly #cells = new Map<string, Value>();
  readonly #routes = new Map<Fn, string>();

  constructor(program: Program, handlers: readonly Handler[]) {
    this.#program = program;
    for (const { fn, route, kind, by } of handlers) {
      if (kind !== 'request') continue;
      const key = keyOf(route ?? '') ?? ELSEWHERE;
      this.#routes.set(fn, key);
      for (const exit of fn.exits) this.#link(bodyOf(exit), this.#cell(key, exit), exit);
      const isPage = by !== undefined && argumentOf(by, 'response_class')?.text === 'HTMLResponse';
      // Flask serves a returned string as a page.
      for (const exit of /\bflask\b|HTMLResponse/.test(fn.module.file.text) ? fn.exits : [])
        this.#returned(exit, isPage);
    }
  }

  #returned(site: Value, isPage: boolean): void {
    const [operand] = site.inputs;
    const isRendered = operand && this.#program.graph.summariesOf(operand).some(({ does }) => does === 'renders');
    if (
      operand &&
      (isPage ||
        isRendered ||
        (operand.op === 'join' && this.#program.constants.of(operand).some((text) => MARKUP.test(text))))
    )
      this.#program.sinks.add({ site, operand, fields: [], use: 'html', row: { kind: 'html' }, marks: 0 });
  }

  #cell(key: string, near: Value): Value {
    if (!this.#cells.has(key)) this.#cells.set(key, new Value('merge', near.at, near.module.top, [], key));
    return this.#cells.get(key) as Value;
  }

  #link(from: Value, to: Value, site: Value, isGuess = false): void {
    const { graph } = this.#program;
    const hop = new Value('merge', site.at, site.fn, []);
    // A browser has no shell and no inner network.
    graph.hops.set(hop, safeFor(['shell', 'program', 'sql', 'file', 'fetch', 'send']));
    if (isGuess) graph.guessed.add(hop);
    graph.pointsTo.link(from, hop);
    graph.pointsTo.link(hop, to);
  }

  addAnswer(call: Value): void {
    let fn: Fn | undefined = call.fn;
    while (fn && !this.#routes.has(fn)) fn = fn.parent;
    const isSocket =
      nameOf(call.first) === 'postMessage' ||
      /socket|\bws\b|\bs?io\b|connection/i.test(`${call.first.inputs[0]?.text}`);
    // What a page sends on its socket goes to the server, and not to other pages.
    if (isSocket && nameOf(call.first) === 'send' && PAGE_PATH.test(call.module.file.path)) return;
    const key = isSocket ? socketNear(call) : ((fn && this.#routes.get(fn)) ?? ELSEWHERE);
    for (const { use, operand } of this.#program.sinks.at(call))
      if (use === 'reply') this.#link(operand, this.#cell(key, call), call);
  }

  /** The forms in which a page gets a reply: parsed, under `data`, or as a stream of text. */
  #deliver(key: string, to: Value, site: Value, isGuess: boolean): void {
    const cell = this.#cells.get(key);
    if (!cell) return;
    const text = new Value('join', cell.at, cell.fn, [new Value('constant', cell.at, cell.fn, [], ''), cell]);
    const isHook = /^use|^Chat$/.test(site.op === 'call' ? nameOf(site.first) : '');
    for (const form of isHook
      ? [text]
      : [
          cell,
          compose(cell, [
            ['data', cell],
            ['body', text],
          ]),
        ])
      this.#link(form, to, site, isGuess);
  }

  #keysFor(addresses: string[]): { keys: string[]; isGuess: boolean } {
    const named = addresses.map(keyOf);
    const keys = named.filter((key): key is string => key !== undefined && this.#cells.has(key));
    if (keys.length > 0) return { keys, isGuess: false };
    if (addresses.every((address) => /^https:\/\/[\w.-]+\.[a-z]+\//.test(address))) return { keys: [], isGuess: true };
    const isOpen = addresses.some((address) => address.endsWith(HOLE) && !keyOf(address));
    return {
      keys: isOpen ? [...this.#cells.keys()].filter((key) => !key.startsWith(SOCKET)) : [ELSEWHERE],
      isGuess: true,
    };
  }

  addRequest(call: Value): void {
    const { graph, sinks, constants } = this.#program;
    const isListener = nameOf(call.first) === 'addEventListener' && argumentOf(call, 0)?.text === 'message';
    if (isListener) this.addListener(call.inputs[2], call);
    const fetched = sinks.addressOf(call);
    const isHook = graph.rows(graph.knowledge.sources, call).some(({ kind }) => kind === 'server');
    if (!fetched && !isHook) return;
    const address =
      fetched ?? constants.option(call, 'api') ?? constants.option(call, 'transport')?.inputs[1] ?? argumentOf(call, 0);
    const given = constants.fieldsOf(address, 'api')[0] ?? constants.fieldsOf(address, 'url')[0] ?? address;
    const usual = `/api/${/Completion/.test(nameOf(call.first)) ? 'completion' : 'chat'}`;
    const { keys, isGuess } = this.#keysFor(given && given.op !== 'record' ? constants.of(given) : [usual]);
    // A plain GET of an address that is out of sight is seldom a question to an LLM.
    if (isGuess && nameOf(call.first) === 'fetch' && call.inputs.length === 2) return;
    const listeners = isHook
      ? call.inputs.slice(1).flatMap((input) => (input.op === 'record' ? input.inputs : []))
      : [];
    for (const key of keys) {
      this.#deliver(key, call, call, isGuess);
      if (nameOf(call.first) === 'EventSource')
        this.#link(this.#cell(key, call), this.#cell(socketNear(call), call), call, isGuess);
      for (const { parameters } of listeners.flatMap((listener) => graph.functionsIn(listener)))
        if (parameters[0]) this.#deliver(key, parameters[0].value, call, isGuess);
    }
  }

  addListener(listener: Value | undefined, site: Value): void {
    const cell = this.#cell(socketNear(site), site);
    const text = new Value('join', cell.at, cell.fn, [new Value('constant', cell.at, cell.fn, [], ''), cell]);
    for (const { parameters } of listener ? this.#program.graph.functionsIn(listener) : [])
      if (parameters[0]) this.#link(compose(cell, [['data', text]]), parameters[0].value, site);
  }
}
