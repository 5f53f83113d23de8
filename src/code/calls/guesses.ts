import { appendTo } from '../../core/collections.ts';
import { dottedName, Fn, receiverOf, type Value } from '../flow/graph.ts';
import type { Sources } from '../modules/sources.ts';
import { accepts } from './bindings.ts';
import type { CallGraph, Edge } from './call-graph.ts';
import { isSelf } from './members.ts';
import { FOREIGN, Instance, Library } from './pointees.ts';

const MAX_CANDIDATES = 60;
/** With no more candidates than this, a guess is good enough to build further guesses on. */
const FEW = 3;

// The languages' own methods, which say nothing about the object that they are called on.
const BUILT_IN = new Set(
  `get set add append extend insert remove pop clear copy update items keys values entries sort index count join split
  strip lstrip rstrip replace format encode decode lower upper read write close open find map filter forEach push slice
  has delete includes then catch trim match test toString log info debug warn warning error exception put json dict text
  on emit end next send start stop wait group search sub load loads dump dumps parse create list save`.split(/\s+/),
);

const GETS_SERVICE = /(?:container|injector|moduleRef)\.(?:get|resolve)\(\)$/i;

function methodsByName({ modules }: CallGraph): Map<string, Fn[]> {
  const byName = new Map<string, Fn[]>();
  const note = (name: string | undefined, value: Value | undefined): void => {
    if (name && value?.payload instanceof Fn && value.payload.style !== 'getter') appendTo(byName, name, value.payload);
  };
  for (const { classes, records, stores } of modules) {
    for (const { fields } of classes) for (const [name, { value }] of fields) note(name, value);
    for (const { keys, inputs } of records) for (const [index, key] of keys?.entries() ?? []) note(key, inputs[index]);
    for (const { text, inputs } of stores) note(text, inputs[1]);
  }
  return byName;
}

function isUntold(graph: CallGraph, call: Value, name: string): boolean {
  const object = receiverOf(call) as Value;
  const pointees = graph.pointsTo.of(object);
  const libraries = pointees.filter((each) => each instanceof Library && each !== FOREIGN) as Library[];
  // An LLM's library has its types in the options of half a program, so those say little about a field of the options.
  const isField =
    object.op === 'load' &&
    libraries.every(({ name, library }) => name === object.text && graph.knowledge.isLlmLibrary(library));
  if (libraries.length > 0) return isField && pointees.includes(FOREIGN);
  // A name of several words is unlikely to be a library's as well.
  const isDistinctive = /[a-z][_A-Z]/.test(name);
  // A proxy and a container of services may stand for any object.
  const isStandIn =
    pointees.some((each) => each instanceof Instance && graph.defines(each, '__getattr__')) ||
    (object.op === 'call' && GETS_SERVICE.test(dottedName(object)));
  return pointees.length === 0 || isSelf(object) || isDistinctive || isStandIn;
}

/** An object named `sandbox` is likelier to be a `LocalSandbox` than anything else that has the method. */
function likeliest(candidates: Fn[], object: Value): Fn[] {
  const word = /[a-z]{4,}$/.exec((object.text ?? '').replace(/^.*(?=[A-Z][a-z])/, '').toLowerCase())?.[0];
  const alike = word ? candidates.filter(({ owner }) => owner?.name.toLowerCase().includes(word)) : [];
  return alike.length > 0 && candidates.length > FEW ? alike : candidates;
}

const isInProtocol = ({ fn }: Edge): boolean => fn.owner?.bases.some(({ text }) => text === 'Protocol') === true;

/** A class need not name the `Protocol` that it fits: having all its methods is enough. */
function implementersOf(graph: CallGraph, call: Value, named: Fn[]): Fn[] {
  const protocol = graph.callees(call).find(isInProtocol)?.fn.owner;
  const methods = [...(protocol?.fields ?? [])].filter(([, { value }]) => value?.op === 'function');
  if (methods.length < 2 || named.length > MAX_CANDIDATES) return [];
  return named.filter(({ owner }) => owner && methods.every(([name]) => graph.classes.declares(owner, name)));
}

/** Electron's preload script gives a page its functions without any import. */
function bridgedTo(call: Value, named: Fn[]): Fn[] {
  if (!/^window\.\w+\./.test(dottedName(call.first))) return [];
  return named.filter(({ module }) => module.file.text.includes('exposeInMainWorld('));
}

/** Joins each method call on an object of unknown class to the program's methods of that name. */
export function guessByName(graph: CallGraph, sources: Sources): void {
  const byName = methodsByName(graph);
  const guesses: [Value, Fn[]][] = [];
  for (const module of graph.modules) {
    for (const call of module.functions.flatMap(({ calls }) => calls)) {
      if (graph.members.pickedByName.has(call.first))
        guesses.push([call, graph.functionsIn(call.first).filter((fn) => accepts(fn, call))]);
      const name = call.first.op === 'method' ? (call.first.text ?? '') : '';
      const named = byName.get(name);
      for (const fn of named ? implementersOf(graph, call, named) : [])
        graph.connect({ call, fn, isGuess: false, constructs: false });
      const edges = graph.callees(call);
      const isOpen = edges.length === 1 && isInProtocol(edges[0] as Edge);
      if (!named || BUILT_IN.has(name) || name.startsWith('__') || (edges.length > 0 && !isOpen)) continue;
      if (named.length > MAX_CANDIDATES * 10) continue;
      const bridged = bridgedTo(call, named);
      if (bridged.length > 0) guesses.push([call, bridged]);
      if (bridged.length > 0 || !(isOpen || isUntold(graph, call, name))) continue;
      const candidates = named.filter((fn) => sources.areConnected(module, fn.module) && accepts(fn, call));
      guesses.push([call, likeliest(candidates, receiverOf(call) as Value)]);
    }
  }
  for (const [call, candidates] of guesses) {
    if (candidates.length > MAX_CANDIDATES) graph.pointsTo.overflowed.add(call.first);
    else
      for (const fn of candidates)
        graph.connect({ call, fn, isGuess: true, constructs: false }, candidates.length <= FEW);
  }
}
