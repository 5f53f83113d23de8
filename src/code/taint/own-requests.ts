import { appendTo } from '../../core/collections.ts';
import { HOLE } from '../calls/constants.ts';
import { type Handler, inputsOf } from '../entries/handlers.ts';
import { compose, nameOf, Value } from '../flow/graph.ts';
import { PAGE_PATH } from '../languages.ts';
import type { Program } from '../program.ts';
import { wordsOf } from './addresses.ts';
import { GUESSED } from './marks.ts';

const SENDS = /post|put|request|call|fetch|send|api/i;
const OTHER_HOST = /^https?:\/\/(?!localhost\b)[\w-]+(?:\.[\w-]+)*\.[a-z]+\//;
const BODIES = ['json', 'body', 'data', 'params'];
const MAX_ROUTES = 3;

function deliver({ graph }: Program, body: Value, handler: Handler, call: Value, isSure: boolean): void {
  const sent = new Value('merge', call.at, call.fn, []);
  graph.hops.set(sent, isSure ? 0 : GUESSED);
  graph.pointsTo.link(body, sent);
  for (const input of inputsOf(handler)) {
    // A framework gives the body itself, a request that holds it, or each of its fields as a parameter.
    const isScript = input.module.language === 'script';
    const field = input.isPlain ? new Value('load', call.at, call.fn, [sent], input.text) : sent;
    for (const form of isScript ? [sent, compose(sent, [['body', sent]])] : [field]) graph.pointsTo.link(form, input);
  }
}

/** Joins what a program posts to its own routes to their handlers, as when an MCP server is a front for an HTTP API. */
export function joinOwnRequests(program: Program): void {
  const { graph, constants, sinks, handlers, calls, llmCalls } = program;
  const routes = new Map<string, [Handler, string[]][]>();
  for (const handler of handlers) {
    const words = handler.kind === 'request' && handler.by ? wordsOf(handler.route ?? '') : [];
    if (words.length > 0) appendTo(routes, words.at(-1) as string, [handler, words]);
  }
  for (const call of routes.size > 0 ? calls : []) {
    if (call.inputs.length < 3 || !SENDS.test(nameOf(call.first)) || llmCalls.has(call)) continue;
    if (PAGE_PATH.test(call.module.file.path)) continue;
    const isWritten = ({ op, text }: Value): boolean =>
      op === 'join' || (op === 'constant' && text?.includes('/') === true);
    const address = sinks.addressOf(call) ?? (graph.isOwn(call) ? call.inputs.slice(1, 3).find(isWritten) : undefined);
    const [text = HOLE] = constants.of(address);
    const words = OTHER_HOST.test(text) ? [] : wordsOf(text);
    const reached = (routes.get(words.at(-1) ?? '') ?? []).filter(
      ([{ fn }, own]) => !call.fn.isWithin(fn) && own.join() === words.slice(-own.length).join(),
    );
    if (reached.length === 0 || reached.length > MAX_ROUTES) continue;
    const named = BODIES.flatMap((key) => constants.option(call, key) ?? []);
    // One word, such as `search`, may as well be another service's route.
    for (const body of named.length > 0 ? named : call.inputs.slice(call.inputs.indexOf(address as Value) + 1))
      for (const [handler, own] of reached)
        deliver(program, body, handler, call, reached.length === 1 && own.length > 1);
  }
}
