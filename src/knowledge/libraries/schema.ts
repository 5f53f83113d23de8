import * as z from 'zod/mini';
import { row, text, texts } from '../packs/row.ts';

const pattern = text.check(
  z.refine((source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return false;
    }
  }, 'This is no regular expression.'),
);

/** Which calls a row is about. */
const call = {
  language: z.optional(z.enum(['python', 'script'])),
  /** Packages, where `*` stands for any text. `global` is the language itself. */
  library: z.optional(texts),
  /** The class or factory that made the object, as a pattern. */
  of: z.optional(pattern),
  /** Last names, or the ends of dotted names. `()` is a call of the object or the module itself. `load*` fits many. `[]` is a method that is picked at run time. */
  calls: z.optional(texts),
  /** The row also holds where the library cannot be told, if the object's name as written fits this pattern. */
  named: z.optional(pattern),
};

/** A position from 0, a keyword, `receiver`, `result`, or `*` for all. `0.url` is a field of an argument. */
const selectors = z.array(z.union([z.int().check(z.minimum(0)), text]));

/** What a sanitiser can make text safe for. `program` is the first word of an argument list. */
const USES = ['code', 'shell', 'program', 'sql', 'file', 'fetch', 'send', 'html', 'image'] as const;

export const sourceRow = row({
  ...call,
  /**
   * `llm` gives an LLM's reply, and `agent` that of one whose tools cannot be read. `tool` registers functions whose
   * arguments an LLM writes. `server` is what a page gets from its server. The rest bring in text from elsewhere.
   */
  kind: z.enum(['llm', 'agent', 'tool', 'request', 'chat', 'web', 'mailbox', 'messages', 'documents', 'server']),
  /**
   * Where the text arrives: in the call's result, in the parameters of a function that the call is given, or in the
   * result of a function that it decorates.
   */
  gives: z.optional(z.enum(['result', 'handler', 'decorated'])),
  /** The row holds just in a file whose text fits this pattern. */
  beside: z.optional(pattern),
  /** The row holds just where the first argument's known text fits this pattern. */
  when: z.optional(pattern),
  /** In place of `calls`: these methods of a class with a base whose name fits `extends`. `*` is all public ones. */
  extends: z.optional(pattern),
  methods: z.optional(texts),
  /** An instance of such a class is itself written by the LLM, wherever it is passed. */
  instances: z.optional(z.boolean()),
  /** The reply is the API's own object, in which the provider writes fields such as `id` and `model`. */
  envelope: z.optional(z.boolean()),
});

export const sinkRow = row({
  ...call,
  /** `process` is a shell line or a program, by how it is called. `query` takes values alone. `reply` goes to a page. */
  kind: z.enum([...USES, 'process', 'query', 'reply']),
  arguments: z.optional(selectors),
  /** In place of `calls`: a word of a program's argument list that could be an option, where the words before it fit this pattern. */
  after: z.optional(pattern),
  /** In place of `calls`: properties and attributes that are set. */
  sets: z.optional(texts),
  /** The row holds just where the argument's known text fits this pattern. */
  when: z.optional(pattern),
  /** The row holds just for an argument whose keyword or variable has a name that fits this pattern. */
  given: z.optional(pattern),
  /** The row holds for a call into any package, where no other row says what the call does. */
  fallback: z.optional(z.boolean()),
  /** The row holds just where this option is given and is not false, or just where it is not. `type=html` asks for its text. */
  with: z.optional(text),
  without: z.optional(text),
  /** The row holds just in a file whose text fits this pattern. */
  beside: z.optional(pattern),
  access: z.optional(z.enum(['read', 'write', 'delete'])),
  /** For a file: what is written to it. */
  content: z.optional(selectors),
  /** It runs on a machine of its own. */
  contained: z.optional(z.boolean()),
  /** Such calls are common and seldom meant for an LLM's text, so the row holds just at the end of a short, sure way. */
  near: z.optional(z.boolean()),
  /** The name suggests this effect and does not prove it. */
  assumed: z.optional(z.boolean()),
  /** It also holds for a function of the program's own, where that one's code does not show what becomes of the text. */
  wrapper: z.optional(z.boolean()),
});

export const summaryRow = row({
  ...call,
  /**
   * `copies`: the result has the fields of what it is given. `gets`: it is an item or a field. `iterates`: it is the
   * keys or the items. `stores`: the arguments go into the object. `maps`: a function is called with each item.
   * `invokes`: a function is called with the arguments that follow it. `runs`: the result is what a function returns or
   * passes to its own parameters. `state`: the result is a value and its setter. `imports`: it is a module by name.
   * `emits` and `listens`: text goes from one to the other, through a channel. `saves` and `loads`: it goes
   * into a table or a cache, and comes out again. `looks-up`: the result is what a service has. `renders`: it is
   * Markdown made into HTML. `chains`: each step is given what the one before gave. `shares`: it makes a graph whose
   * nodes share a state. `wires`: a function goes from input to output components. `queries`: a function's result
   * is the `data` of this one's. `holds`: it is no call, but an object in which a program keeps things by name.
   * `injects`: the library hands an argument to tools, as the field of that name in their context. `provides`: the
   * result is a store, which holds what its setter or its provider is given.
   */
  does: z.enum([
    'copies',
    'gets',
    'iterates',
    'stores',
    'maps',
    'invokes',
    'runs',
    'state',
    'imports',
    'emits',
    'listens',
    'saves',
    'loads',
    'looks-up',
    'renders',
    'chains',
    'shares',
    'wires',
    'queries',
    'holds',
    'injects',
    'provides',
  ]),
  /**
   * The object, by default the receiver. For `invokes` it is the function, for `emits` the message, and for `listens`
   * the listener, which may be `decorated` or the `result`. Those two default to what follows the channel's name.
   */
  on: z.optional(selectors),
  /** The argument that names the channel. Default: the first. */
  by: z.optional(selectors),
  /** In place of `by`: a name that both ends share. */
  channel: z.optional(text),
  /** The last of the listener's parameters that may get the message, from 0. Default: 1. */
  parameter: z.optional(z.int().check(z.minimum(0), z.maximum(9))),
  /** The field in which a listener finds the message. */
  under: z.optional(text),
  /** What the listener gives goes back to the sender. */
  answers: z.optional(z.boolean()),
  /** The row holds just where an argument is fixed text that fits this pattern. */
  when: z.optional(pattern),
});

export const sanitiserRow = row({
  ...call,
  /** What the result is safe for. `all` says that it holds none of the text that went in. */
  clears: z.optional(z.union([z.array(z.enum(USES)), z.literal('all')])),
  /** The row does not hold in a program that turns this option on, or sets it as in `level=loose`. */
  unless: z.optional(text),
  /**
   * With `checks`, `clears` is about the first argument, where the call gives true. In place of `clears`: the call asks
   * a person, checks who is calling, makes a path absolute, or throws unless its first argument is true.
   * With `parses`, `clears` is about the first argument once the call has returned. What a call `encodes` is harmless
   * until it is decoded, except as a host or in mail. A call that `decodes` undoes that. One that `validates` gives back its argument, less the fields in which a schema admits no text.
   */
  does: z.optional(
    z.enum([
      'checks',
      'asks-person',
      'signs-in',
      'resolves-path',
      'asserts',
      'parses',
      'encodes',
      'decodes',
      'validates',
    ]),
  ),
  /** For `validates`: the schema, by default the receiver, and the field of the result that holds the data. */
  schema: z.optional(selectors),
  under: z.optional(text),
  /** The row holds just where an argument is fixed text that fits this pattern. */
  when: z.optional(pattern),
  /** The row holds just where this option is not given. */
  without: z.optional(text),
  /** The row holds just in a file whose text fits this pattern. */
  beside: z.optional(pattern),
});
