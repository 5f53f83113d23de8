import { appendTo } from '../../core/collections.ts';
import { select } from '../calls/selectors.ts';
import { dottedName, type Module, madeFrom, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import { ASSISTANT_ROLE, LLM_PAGE, PAGE_PATH } from '../languages.ts';
import type { Program } from '../program.ts';
import type { Sink } from './sinks.ts';

const MESSAGE = /^(?:m|msg|turn|\w*[mM]essage)$/;
const SHOWS_MESSAGE = /(?:message|bubble)[^/]*(?:\/[^/]+)?$/i;
const CHAT = /chat|message|conversation|assistant|answer|bubble|copilot|gpt|llm/i;
const SHOWS_ARTIFACT = /artifact/i;
const OWN_WRITING =
  /blog|docs?\b|changelog|post|article|about|help|legal|privacy|terms|release|notice|readme|announce|update|setting|guide/i;
const MAX_MADE_FROM = 40;
const ITS_TEXT = /^(?:content|text|reply|answer)$/;

const isMessage = ({ text = '', uses }: Value): boolean =>
  MESSAGE.test(text) || uses.some(({ op, text = '' }) => op === 'merge' && MESSAGE.test(text));

const isProps = (value: Value): boolean =>
  value.op === 'call'
    ? /^(?:defineProps|withDefaults|\$props)$/.test(nameOf(value.first))
    : value.op === 'parameter' && value.fn.parent === value.module.top;

/** Whether a file, or one that imports it, is part of a chat. */
function isInChat(module: Module, importers: Map<Module, Module[]>): boolean {
  const near = [module, ...(importers.get(module) ?? [])];
  return [...near, ...near.flatMap((each) => importers.get(each) ?? [])].some(({ file }) => CHAT.test(file.path));
}

/** What a chat's code gives to a Markdown renderer, and what any view gives to one that lets markup through. */
function renderedInChat({ graph, sources, sinks, constants, calls }: Program): Value[] {
  const renderedBy = (call: Value): Value[] =>
    graph.summariesOf(call).flatMap(({ does, on = [0] }) => (does === 'renders' ? select(call, on) : []));
  const shownAs = (use: Sink['use']): Value[] =>
    calls
      .filter((call) => call.form === 'markup' && sinks.at(call).some((sink) => sink.use === use))
      .flatMap(({ inputs }) => constants.fieldsOf(inputs[1], 'children'));
  const raw = new Set([...calls.flatMap(renderedBy), ...shownAs('html')]);
  const rendered = [...raw, ...shownAs('image')];
  if (rendered.length === 0) return [];
  const importers = new Map<Module, Module[]>();
  for (const module of graph.modules)
    for (const { op, payload, text } of module.externals) {
      const imported = op === 'import' ? sources.imported(module, payload as string, text) : undefined;
      if (imported) appendTo(importers, imported, module);
    }
  const isLikely = (value: Value): boolean =>
    isInChat(value.module, importers) ||
    value.fn.decorators.some((decorator) => /filter/.test(dottedName(decorator))) ||
    (raw.has(value) && PAGE_PATH.test(value.module.file.path) && !OWN_WRITING.test(value.module.file.path));
  return rendered.filter(isLikely).flatMap((value) => givenFrom(value));
}

/** The parameters, props and state that a value is made from, within its function. */
function givenFrom(value: Value): Value[] {
  const reached = new Set([value]);
  const given: Value[] = [];
  for (const each of reached) {
    if (
      each.op === 'parameter' ||
      each.op === 'load' ||
      each.op === 'global' ||
      (each.op === 'merge' && each.inputs.every(({ op }) => op === 'constant'))
    )
      given.push(each);
    else if (each.op === 'call')
      for (const input of [receiverOf(each) ?? each, ...each.inputs.slice(1, 2)]) reached.add(input);
    else if (reached.size < MAX_MADE_FROM && each.op !== 'record') for (const input of each.inputs) reached.add(input);
  }
  return given;
}

/** What the views of a chat's artifacts put on the page as markup. */
const artifactsIn = ({ sinks }: Program, { file, records, stores }: Module): Value[] =>
  SHOWS_ARTIFACT.test(file.path) && PAGE_PATH.test(file.path)
    ? [...records, ...stores]
        .flatMap((site) => sinks.at(site))
        .flatMap(({ operand }) => (operand.op === 'record' ? operand.inputs : [operand]))
        .flatMap(givenFrom)
    : [];

function messagesIn({ file, functions, language, variables, externals }: Module): Value[] {
  if (language !== 'script' || !(PAGE_PATH.test(file.path) || /\bdocument\.|\bVue\b/.test(file.text))) return [];
  const showsMessage = SHOWS_MESSAGE.test(file.path);
  const given = functions.flatMap(({ parameters, calls }) => [...parameters.map(({ value }) => value), ...calls]);
  const seen = new Set([
    ...given,
    ...given.flatMap((value) => (value.op === 'call' && value.first.text === 'push' ? (receiverOf(value) ?? []) : [])),
    ...externals,
    ...[...variables.values()].flatMap((variable) => [variable, ...variable.inputs]),
  ]);
  const found: Value[] = [];
  for (const value of seen) {
    for (const use of value.uses) {
      const isText = use.op === 'load' && ITS_TEXT.test(use.text ?? '');
      if (isText && (isMessage(value) || (showsMessage && madeFrom(value, isProps, 2)))) found.push(use);
      else if (use.op === 'load' || use.op === 'element' || use.op === 'merge') seen.add(use);
    }
  }
  return found;
}

/** What the AI SDK's hooks give is an LLM's text, wherever its server is. */
const givenByHooks = ({ calls, graph }: Program): Value[] =>
  calls
    .filter((call) => /^(?:use(?:Chat|Completion)|\w*useObject|Chat)$/.test(nameOf(call.first)))
    .filter((call) => graph.rows(graph.knowledge.sources, call).some(({ kind }) => kind === 'server'))
    .flatMap((call) => [call, ...call.uses.filter(({ op }) => op === 'merge')])
    .flatMap((held) => [held, ...graph.pointsTo.flowsFrom(held)].flatMap(({ uses }) => uses))
    .filter(({ op, text = '' }) => op === 'load' && /^(?:messages|completion|object)$/.test(text));

/**
 * A chat page keeps its messages in stores that cannot always be followed. So the text of whatever a page calls a
 * message, and whatever a chat renders as Markdown, is guessed to be a reply.
 */
export function shownMessages(program: Program): Value[] {
  const { graph, llmCalls } = program;
  const showsReplies = ({ file }: Module): boolean =>
    ASSISTANT_ROLE.test(file.text) ||
    /@ai-sdk\/(?:react|vue|svelte)|useChat\(/.test(file.text) ||
    LLM_PAGE.test(file.path);
  if (llmCalls.size === 0 && !graph.modules.some(showsReplies)) return [];
  return [
    ...graph.modules.flatMap((module) => [...messagesIn(module), ...artifactsIn(program, module)]),
    ...renderedInChat(program),
    ...givenByHooks(program),
  ];
}
