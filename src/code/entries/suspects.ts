import { HOLE } from '../calls/constants.ts';
import { dottedName, type Fn, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { namedAround } from '../taint/wrappers.ts';
import type { ToolEntry } from './tools.ts';

const REPLY_NAME =
  /^(?:raw_?)?(?:(?:llm|ai|gpt|model|assistant)_?(?:response|output|out|reply|answer|say|completion)(?:_?text)?|generated_?(?:code|sql|script|command|query))$/i;
const GETS_TOKEN = /^(?:handleLLMNewToken|on_llm_new_token)$/;
const ASKS = /^_?a?(?:generate(?:_?(?:text|response))?|complete|chat|infer|(?:ask|call|query|run)_?(?:llm|ai|model))$/i;
const NAMES_LLM_CALL =
  /(?:chat_?generate|generate_?(?:text|completion)|(?:call|ask|query|invoke|prompt)_?(?:llm|gpt|chatgpt|openai|claude|gemini)|llm_?(?:call|chat|generate|complet(?:e|ion)))(?:_?(?:simple|async|sync|stream|text|api|with_?retry))*$/i;
const PROMPT = /^(?:\w+_)?(?:prompt|messages)$/;
const MAKES_MEDIA = /image|img|video|audio|speech|tts|music|embed/i;
const TOOL_INPUT = /^(?:tool_?(?:input|args|arguments|call|use|params|parameters)|function_?(?:args|arguments))$/i;
const INPUT = /^(?:args|arguments|params|input|parameters)$/;
const HANDLES_TOOL_CALL = /^_?(?:handle|execute|run|dispatch|process|on)_?[tT]ool_?(?:[cC]all|[uU]se)?$/;
const ANY_INPUT = /^(?:|tool\w*|call|action|request|args|arguments|params|input|parameters)$/i;
const ACTION = /^(?:action|block)$/;
const CODE = /^(?:(?:python|py|js|source|generated)_?)?code(?:_?(?:str|string|blocks?|snippet|text))?$/i;
const COMMAND = /^(?:script|command|sql(?:_?query)?)$/i;
const RECIPIENT = /^(?:to|recipients?)$/;
const QUERY = /^(?:sql(?:_?query)?|statement)$/i;
const TOOL_CALL_CLASS = /Invocation$|ToolCall$/;
const ACTS_FOR_AGENT = /agent|skill|plugin|action|exec|sandbox|interpret|runner|shell|terminal|environment/i;
const TAKES_CALLS = /\.accept\(\)|["']jsonrpc["']/;
const CONTAINERS = /^(?:choices|candidates)$/;
const PARTS = /^(?:message|delta|text|content)$/;

const keyOf = (use: Value): string | undefined =>
  use.op === 'load' ? use.text : use.op === 'call' && nameOf(use.first) === 'get' ? use.inputs[1]?.text : undefined;

/** The values that read from one: its fields, its items, and what its `get` gives. */
const readsOf = (value: Value): Value[] =>
  value.uses.flatMap((use) =>
    use.op === 'method' ? use.uses : use.op === 'merge' || (use.first === value && use.op !== 'call') ? [use] : [],
  );

function hasPart(value: Value, depth: number): boolean {
  return readsOf(value).some((read) => PARTS.test(keyOf(read) ?? '') || (depth > 0 && hasPart(read, depth - 1)));
}

/** Every field that a file's code reads from a parameter or a call's result. */
function* fieldsIn(functions: readonly Fn[]): Generator<Value> {
  for (const { parameters, calls } of functions) {
    const seen = new Set([...parameters.map(({ value }) => value), ...calls]);
    for (const value of seen) {
      if (keyOf(value) !== undefined) yield value;
      for (const use of value.uses) if (use.op === 'load' || use.op === 'element' || use.op === 'merge') seen.add(use);
    }
  }
}

/** Values that are read as the providers' replies are, such as `choices[0].message`, whatever client gave them. */
export function repliesByShape({ graph }: Program): Value[] {
  const isReply = (field: Value): boolean =>
    CONTAINERS.test(keyOf(field) ?? '')
      ? hasPart(field, 2)
      : keyOf(field) === 'generated_text' ||
        (keyOf(field) === 'arguments' && field.op === 'load' && /^function(?:_call)?$/.test(keyOf(field.first) ?? ''));
  return graph.modules
    .filter(({ file }) => /choices|candidates|generated_text|function\W{1,5}arguments|function_call/.test(file.text))
    .flatMap((module) => [...fieldsIn(module.functions)].filter(isReply));
}

/** Parameters whose name says that they hold an LLM's reply, and calls such as `generate(model, prompt)`. */
export function repliesByName({ graph, calls, constants }: Program): Value[] {
  const named = graph.modules.flatMap(({ functions }) =>
    functions.flatMap((fn) =>
      fn.parameters
        .filter(
          ({ name, isClosed }, index) =>
            !isClosed && (REPLY_NAME.test(name) || (index === 0 && GETS_TOKEN.test(fn.name ?? ''))),
        )
        .map(({ value }) => value),
    ),
  );
  const isChat = (value: Value): boolean =>
    constants.literals(value).some(({ inputs }) => inputs.some((item) => constants.fieldsOf(item, 'role').length > 0));
  const isPrompted = ({ inputs, keys = [] }: Value): boolean =>
    inputs.some(
      (input, index) =>
        index > 0 && input.op !== 'constant' && (PROMPT.test(keys[index] ?? input.text ?? '') || isChat(input)),
    );
  const asks = (call: Value): boolean =>
    ((ASKS.test(nameOf(call.first)) && isPrompted(call)) ||
      (NAMES_LLM_CALL.test(nameOf(call.first)) && call.inputs.length > 1)) &&
    !call.form &&
    !MAKES_MEDIA.test(`${dottedName(call)} ${call.text} ${call.fn.name}`);
  return [...named, ...calls.filter(asks)];
}

/** A function that may be a tool, or that runs the code which it is given and has no caller in sight. */
export interface Suspect extends ToolEntry {
  given: Value[];
  /** Its parameter's name suggests code, so nothing counts but running it, or sending to it. */
  mustRun: boolean;
}

/** `({ toolCall }) => …`, and a plug-in's `request["params"]["command"]`. */
function inputFieldsOf({ parameters, module }: Fn): Value[] {
  const fields = parameters.flatMap(({ value }) => readsOf(value));
  const inputs = ACTS_FOR_AGENT.test(module.file.path)
    ? [
        ...parameters.filter(({ name, spread }) => !spread && INPUT.test(name)).map(({ value }) => value),
        ...fields.filter((field) => INPUT.test(keyOf(field) ?? '')),
      ]
    : [];
  return [
    ...fields.filter((field) => TOOL_INPUT.test(keyOf(field) ?? '')),
    ...inputs
      .flatMap(readsOf)
      .filter((field) => [CODE, COMMAND, RECIPIENT].some((name) => name.test(keyOf(field) ?? ''))),
  ];
}

const isPosted = (field: Value): boolean => [CODE, QUERY].some((name) => name.test(keyOf(field) ?? ''));

/** `this.params`, in an object that stands for one call of a tool. */
const keptInputOf = ({ self, owner }: Fn): Value[] =>
  self && TOOL_CALL_CLASS.test(owner?.name ?? '')
    ? readsOf(self).filter((field) => INPUT.test(keyOf(field) ?? ''))
    : [];

/** The functions that an LLM's text may get to in a way that cannot be followed. */
export function suspectedTools({ graph, constants, sources, handlers, llmCalls, tools }: Program): Suspect[] {
  const known = new Set<Fn>([...handlers, ...tools].map(({ fn }) => fn));
  const users = [...new Set([...[...llmCalls].map(({ module }) => module), ...tools.map(({ fn }) => fn.module)])];
  const routes = new Set(handlers.map(({ fn }) => fn));
  const found: Suspect[] = [];
  for (const module of graph.modules) {
    // A program in another language is reached through a socket or a pipe.
    const isNear =
      users.some((user) => sources.areConnected(user, module)) ||
      (users.length > 0 && TAKES_CALLS.test(module.file.text));
    const speaksMcp = module.file.text.includes('tools/call');
    for (const fn of module.functions) {
      // A server that reads the protocol's messages itself.
      const sent = speaksMcp ? [...fieldsIn([fn])].filter((field) => keyOf(field) === 'arguments') : [];
      if (sent.length > 0) found.push({ fn, name: 'any tool', given: sent, mustRun: false });
      // A page may hand the LLM's code or query on to a route that runs it.
      const posted = routes.has(fn) && users.length > 0 ? [...fieldsIn([fn])].filter(isPosted) : [];
      if (posted.length > 0) found.push({ fn, name: fn.name ?? 'route', given: posted, isGuess: true, mustRun: true });
      const handed = known.has(fn) ? [] : inputFieldsOf(fn);
      if (handed.length > 0)
        found.push({ fn, name: namedAround(fn).name ?? 'tool', given: handed, isGuess: true, mustRun: true });
      if (known.has(fn) || fn.name === undefined || fn.isConstructor) continue;
      const kept = /^_?(?:execute|run|invoke)$/.test(fn.name) ? keptInputOf(fn) : [];
      if (kept.length > 0)
        found.push({ fn, name: fn.owner?.name ?? fn.name, given: kept, isGuess: true, mustRun: false });
      const isTool = /tool(?!tip|bar)/i.test(
        `${module.file.path.replace(/^tools\//, '')} ${fn.owner?.name} ${fn.name}`,
      );
      const isUncalled = graph.callers(fn).length === 0 && !fn.name.startsWith('_');
      const named = (pattern: RegExp): Value[] =>
        fn.parameters.filter(({ name, spread }) => !spread && pattern.test(name)).map(({ value }) => value);
      const input = [
        ...named(HANDLES_TOOL_CALL.test(fn.name) ? ANY_INPUT : TOOL_INPUT),
        ...(isTool && isUncalled ? named(INPUT) : []),
      ];
      const runnable = [
        ...named(ACTION),
        ...named(CODE).filter((value) => constants.of(value).includes(HOLE)),
        ...(isUncalled && (isTool || ACTS_FOR_AGENT.test(`${module.file.path} ${fn.owner?.name}`))
          ? [...named(COMMAND), ...(isTool ? named(/^query$/) : [])]
          : []),
      ];
      const given = input.length > 0 ? input : isNear || isTool ? runnable : [];
      const name = fn.owner ? `${fn.owner.name}.${fn.name}` : fn.name;
      if (given.length > 0) found.push({ fn, name, given, isGuess: true, mustRun: input.length === 0 });
    }
  }
  return found;
}
