import { listMethod, structMethod, textMethod } from './builtins.ts';
import { elementsOf } from './collections.ts';
import { isEnvironment, withVariable } from './environment.ts';
import { classField, lineage, stringsOf } from './inspect.ts';
import type { Machine } from './machine.ts';
import {
  type Class,
  callable,
  constant,
  data,
  either,
  type Handle,
  isNothing,
  list,
  NOTHING,
  type Opaque,
  opaque,
  optionsOf,
  originsOf,
  originsOfCall,
  type Place,
  type Struct,
  union,
  type Value,
} from './values.ts';

const MAX_PATH = 160;
const RUN_METHOD =
  /^a?(?:run|invoke|stream|generate|kickoff|batch|iter|query|chat|call|respond|network|execute|start|resume|send|print_response|initiate_chat|predict)/;
const SERVE_METHOD = /^to_(?:web|a2a|ag_ui)$/;
const MESSAGES = /^(?:history|input|to_input_list|(?:all_|new_)?messages(?:_json)?|new_items|newItems|steps)$/;
// Options that hold lists which code may fill after the agent is made.
const LIST_FIELD = /^(?:tools|handoffs|mcp_servers|mcpServers|sub_agents)$/;

export function step(from: Opaque, name: string, at: Place): Opaque {
  const path = (from.path ? `${from.path}.${name}` : name).slice(-MAX_PATH);
  return {
    kind: 'opaque',
    at,
    library: from.library,
    path,
    name,
    origins: isEnvironment(from) ? withVariable(from.origins, name, at) : from.origins,
    parent: from,
    many: from.many,
  };
}

function boundTo(machine: Machine, field: Value, self: Struct | Class, at: Place): Value {
  if (field.kind === 'handle' && field.tool?.body?.kind === 'closure') field.tool.body.self ??= self;
  if (field.kind !== 'closure' || !field.owner || field.style === 'staticmethod') return field;
  if (field.style === 'classmethod') return { ...field, self: self.kind === 'class' ? self : self.of };
  if (self.kind === 'class' && field.scope.module.language === 'python') return field;
  return field.style === 'property' ? machine.invoke({ ...field, self }, [], at) : { ...field, self };
}

function declaredType(machine: Machine, of: Class | undefined, key: string, at: Place): Value | undefined {
  for (const next of lineage(of)) {
    const type = next.kind === 'class' && next.node.members.find(({ name }) => name === key)?.type;
    if (type) return machine.instanceOf(machine.evaluate(type, next.scope), at);
  }
  return undefined;
}

function structMember(machine: Machine, object: Struct, key: string, at: Place): Value {
  const own = object.fields.get(key);
  const isUnknown = !own || isNothing(own) || (own.kind === 'opaque' && own.library === '' && own.origins.size === 0);
  if (!object.of) {
    const spread = object.rest.map((value) => (value.kind === 'opaque' && value.many ? step(value, key, at) : value));
    return own ?? structMethod(object, key) ?? either(spread);
  }
  if (!isUnknown) return own;
  const inherited = classField(object.of, key);
  if (inherited && !isNothing(inherited)) return boundTo(machine, inherited, object, at);
  const typed = declaredType(machine, object.of, key, at);
  if (typed) return typed;
  if (own?.kind === 'opaque') return own;
  return object.base && !own ? machine.member(object.base, key, at) : opaque(at, '', key, originsOf(...object.rest));
}

const chains = new WeakMap<Handle, Handle>();

function handleMember(handle: Handle, key: string): Value {
  const { methods, fields, tool, runs } = handle;
  if (methods && Object.hasOwn(methods, key)) return { kind: 'handle', call: methods[key] };
  if (fields && !fields.fields.has(key) && LIST_FIELD.test(key)) fields.fields.set(key, list([]));
  const field = fields?.fields.get(key);
  if (field) return field;
  if (key === 'name' && tool) return constant(tool.name);
  if (tool?.body && /^(?:a?invoke|a?run|execute|func|fn|function|call)$/.test(key)) return handle;
  if (runs && SERVE_METHOD.test(key)) return callable((call) => call.machine.serve(runs, call.at));
  if (runs && RUN_METHOD.test(key)) return callable((call) => call.machine.run(runs, originsOfCall(call), call));
  // Such as `withConfig`, `compile` and `getTools`: what comes back stands for the same thing.
  if (!chains.has(handle)) {
    const chain: Handle = { ...handle, call: () => handle };
    chains.set(handle, chain).set(chain, chain);
  }
  return chains.get(handle) ?? handle;
}

function memberOfOne(machine: Machine, object: Value, key: string, at: Place): Value {
  switch (object.kind) {
    case 'struct':
      return structMember(machine, object, key, at);
    case 'class': {
      const field = classField(object, key) ?? machine.staticField(object, key);
      if (field) return boundTo(machine, field, object, at);
      const base = lineage(object).find((next) => next.kind === 'opaque');
      return base?.library === 'pydantic' ? step(base, key, at) : opaque(at, '', `${object.node.name}.${key}`);
    }
    case 'namespace':
      return machine.modules.exportOf(object.module, key, at);
    case 'opaque': {
      if (key === 'default' && !object.path && !/^(?:|data)$/.test(object.library)) return object;
      for (const origin of MESSAGES.test(key) ? object.origins : [])
        if (origin.kind === 'agent') origin.showsMessages = true;
      // `RunContext[Deps]` and its like hand over an instance of their argument.
      const type = /^(?:deps|context)$/.test(key) ? object.parent?.subscript : undefined;
      return (type && machine.instanceOf(type, at)) ?? step(object, key, at);
    }
    case 'handle':
      return handleMember(object, key);
    case 'list':
      return listMethod(object, key) ?? step(data(at, originsOf(object)), key, at);
    case 'closure':
      if (key === 'bind') return callable(() => object);
      if (key === '__name__' || key === 'name') return constant(object.name ?? null);
      if (key === 'call') return callable((call) => machine.apply(object, { ...call, args: call.args.slice(1) }));
      return /^(?:apply|a?invoke|delay)$/.test(key) ? object : data(at);
    default:
      if (isNothing(object)) return step(data(at), key, at);
      // A member of a Python enumeration.
      if (key === 'value' && object.kind === 'literal') return object;
      return textMethod(object, key) ?? step(data(at, originsOf(object)), key, at);
  }
}

export const memberOf = (machine: Machine, object: Value, key: string, at: Place): Value =>
  either(optionsOf(object).map((option) => memberOfOne(machine, option, key, at)));

/** `object[key]`, where the key is no single known string. */
export function indexOf(machine: Machine, object: Value, key: Value, at: Place): Value {
  const isKnown = key.kind === 'either' && key.options.every(({ kind }) => kind === 'literal');
  const found = optionsOf(object).map((option): Value => {
    if (isEnvironment(option))
      return data(at, withVariable(originsOf(key), originsOf(key).size > 0 ? undefined : '', at));
    if (option.kind === 'opaque') return { ...option, subscript: key, origins: union(option.origins, originsOf(key)) };
    if (option.kind === 'struct') {
      if (isKnown) return either(stringsOf(key).map((name) => machine.member(option, name, at)));
      return either([...option.fields.values(), ...option.rest]);
    }
    if (option.kind === 'namespace') return opaque(at, '', 'export');
    if (option.kind !== 'list') return option.kind === 'literal' ? NOTHING : option;
    const exact = key.kind === 'literal' && typeof key.value === 'number' ? option.items[key.value] : undefined;
    return exact ?? either(elementsOf(option, at));
  });
  return either(found);
}
