import type { ClassNode, FunctionNode, Primitive } from '../../../code/syntax/ir.ts';
import type { Agent, Origin, Runnable, Server, Tool } from '../parts.ts';
import type { Machine } from './machine.ts';
import type { Module, Scope } from './scope.ts';

export interface Place {
  module: Module;
  offset: number;
}

export const siteAt = ({ module, offset }: Place): string => `${module.file.path}:${offset}`;

export type Origins = ReadonlySet<Origin>;

/** What an expression may be, as far as reading the code can tell. */
export type Value = Literal | Text | List | Struct | Closure | Class | Namespace | Opaque | Handle | Either;

export interface Literal {
  kind: 'literal';
  value: Primitive;
}

/** A string with holes. */
export interface Text {
  kind: 'text';
  /** What is known of it before the first hole, and with the holes left out. */
  prefix: string;
  known: string;
  /** Where the first hole's text comes from. */
  lead: Origins;
  origins: Origins;
}

export interface List {
  kind: 'list';
  items: Value[];
}

/** An object, a dictionary or an instance. */
export interface Struct {
  kind: 'struct';
  at: Place;
  fields: Map<string, Value>;
  /** Values that it holds under unknown keys, or that were spread into it and could not be opened. */
  rest: Value[];
  of?: Class;
  /** What its class's outside base made of it. */
  base?: Value;
}

export interface Closure {
  kind: 'closure';
  node: FunctionNode;
  scope: Scope;
  self?: Value;
  owner?: Class;
  /** The variable or key that first held it, when it has no name of its own. */
  name?: string;
  /** How Python's decorators changed the way it binds. */
  style?: 'staticmethod' | 'classmethod' | 'property';
}

export interface Class {
  kind: 'class';
  node: ClassNode;
  scope: Scope;
  bases: Value[];
  fields: Map<string, Value>;
  lastInstance?: Struct;
}

export interface Namespace {
  kind: 'namespace';
  module: Module;
}

/** Something from a library, or from code out of sight, known by the way it was reached. */
export interface Opaque {
  kind: 'opaque';
  at: Place;
  /** A package, `global`, `data` for plain values, `missing` for an unread module of the repository, or empty. */
  library: string;
  /** Such as `OpenAI().responses.create`. */
  path: string;
  /** The last name in the path. */
  name: string;
  origins: Origins;
  parent?: Opaque;
  /** Set on the result of a call. */
  call?: Arguments;
  /** Set on `Name[argument]`. */
  subscript?: Value;
  /** The first variable that held the result of a call. */
  variable?: string;
  /** It stands for any number of a list's items. */
  many?: boolean;
}

/** An object of a framework. */
export interface Handle {
  kind: 'handle';
  agent?: Agent;
  tool?: Tool;
  servers?: Server[];
  /** The tools of a set that code may still add to. */
  holds?(): Tool[];
  /** What it runs when it is given text. */
  runs?: Runnable[];
  fields?: Struct;
  /** The function behind a partial application. */
  wraps?: Value;
  methods?: Record<string, Hook>;
  call?: Hook;
}

export interface Either {
  kind: 'either';
  options: Value[];
}

export interface Arguments {
  args: Value[];
  named: Struct;
}

export interface Call extends Arguments {
  machine: Machine;
  at: Place;
  scope: Scope;
  /** The callee is used as a decorator, and its one argument is the definition. */
  decorates?: boolean;
}

/** Stands in for a library's function. Undefined leaves the call to the general rules. */
export type Hook = (call: Call, callee: Opaque) => Value | undefined;

export const NONE: Origins = new Set();
export const NOTHING: Literal = { kind: 'literal', value: null };
const MAX_OPTIONS = 24;

export const constant = (value: Primitive): Literal => ({ kind: 'literal', value });
export const list = (items: Value[]): List => ({ kind: 'list', items });
export const struct = (at: Place, fields: Iterable<[string, Value]> = []): Struct => ({
  kind: 'struct',
  at,
  fields: new Map(fields),
  rest: [],
});
export const opaque = (at: Place, library: string, path: string, origins = NONE): Opaque => ({
  kind: 'opaque',
  at,
  library,
  path,
  name: path.slice(path.lastIndexOf('.') + 1),
  origins,
});
export const data = (at: Place, origins = NONE): Opaque => opaque(at, 'data', '', origins);
export const callable = (call: Hook): Handle => ({ kind: 'handle', call });

export const isNothing = (value: Value): boolean => value.kind === 'literal' && value.value === null;

export function optionsOf(value: Value | undefined): Value[] {
  if (!value) return [];
  return value.kind === 'either' ? value.options : [value];
}

/** Any of these values. Parts of frameworks are all kept; of the rest, the latest few. */
export function either(values: (Value | undefined)[]): Value {
  if (values.length === 1) return values[0] ?? NOTHING;
  const seen = new Set<Value | Primitive>([null]);
  /** The latest value that was reached by each path. One that is reached alike adds nothing. */
  const reached = new Map<string, Opaque>();
  const options: Value[] = [];
  const plain: Value[] = [];
  for (const value of values) {
    for (const option of optionsOf(value)) {
      if (option.kind === 'opaque' && (!option.call || option.library === 'data')) {
        const like = reached.get(option.path);
        if (like && like.origins === option.origins && like.many === option.many) continue;
        reached.set(option.path, option);
      }
      const identity = option.kind === 'literal' ? option.value : option;
      if (seen.has(identity)) continue;
      seen.add(identity);
      options.push(option);
      if (!isPart(option)) plain.push(option);
    }
  }
  if (plain.length <= MAX_OPTIONS) return options.length > 1 ? { kind: 'either', options } : (options[0] ?? NOTHING);
  // What is dropped must not take its origins with it.
  const dropped = new Set(plain.slice(0, 1 - MAX_OPTIONS));
  const kept = options.filter((option) => !dropped.has(option));
  const origins = originsOf(...[...dropped].filter(({ kind }) => kind === 'opaque' || kind === 'text'));
  return {
    kind: 'either',
    options: origins.size > 0 ? [{ kind: 'text', prefix: '', known: '', lead: origins, origins }, ...kept] : kept,
  };
}

export const isPart = (value: Value): boolean =>
  value.kind === 'handle' && Boolean(value.tool ?? value.runs ?? value.servers ?? value.holds);

export function union(one: Origins, other: Origins): Origins {
  if (other.size === 0) return one;
  if (one.size < other.size) return union(other, one);
  for (const origin of other) if (!one.has(origin)) return new Set([...one, ...other]);
  return one;
}

const MAX_CONTAINERS = 64;

/** Where these values, and the values inside them, come from. */
export function originsOf(...values: (Value | undefined)[]): Origins {
  let origins = NONE;
  let seen: Set<Value> | undefined;
  const add = (value: Value | undefined): void => {
    if (value?.kind === 'opaque' || value?.kind === 'text') origins = union(origins, value.origins);
    else if (value?.kind === 'list' || value?.kind === 'either' || value?.kind === 'struct') {
      seen ??= new Set();
      if (seen.size < MAX_CONTAINERS) seen.add(value);
    }
  };
  for (const value of values) add(value);
  for (const value of seen ?? []) {
    if (value.kind === 'list') value.items.forEach(add);
    else if (value.kind === 'either') value.options.forEach(add);
    else if (value.kind === 'struct') {
      value.fields.forEach(add);
      value.rest.forEach(add);
    }
  }
  return origins;
}

export const originsOfCall = ({ args, named }: Arguments): Origins => originsOf(named, ...args);
