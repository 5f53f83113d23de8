import type { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import { compose, Fn, type Module, NO_VALUES, Value } from '../flow/graph.ts';
import { packageOf } from '../languages.ts';
import type { Sources } from '../modules/sources.ts';
import { PROPS } from '../syntax/embedded.ts';
import { exported } from '../syntax/ir.ts';
import { FOREIGN, Library, Package } from './pointees.ts';
import type { PointsTo } from './points-to.ts';

const COMMON_JS = exported('=');
const joinModule = (from: string, name: string): string => (from.endsWith('.') ? from + name : `${from}.${name}`);
const isComponentFile = ({ file, language }: Module): boolean =>
  language === 'script' &&
  (/\.(?:vue|svelte)$/.test(file.path) || /\$html=|\bnew Vue\(|\bVue\.createApp\(/.test(file.text));
const isGlobal = (value: Value, name: string): boolean => value.op === 'global' && value.text === name;

/** Joins each import, and each name that a file does not define, to what it means. */
export class Imports {
  /** Imports of the program's own modules that could not be found or read. */
  readonly missing = new Set<Value>();
  props: Value | undefined;
  readonly #sources: Sources;
  readonly #pointsTo: PointsTo;
  readonly #knowledge: CodeKnowledge;
  readonly #libraries = new Map<string, Library>();

  constructor(sources: Sources, pointsTo: PointsTo, knowledge: CodeKnowledge) {
    this.#sources = sources;
    this.#pointsTo = pointsTo;
    this.#knowledge = knowledge;
  }

  /** Gives CommonJS exports the names that `export` would. */
  declareExports(module: Module): void {
    for (const { inputs, text, at } of module.language === 'script' ? module.stores : []) {
      const [object, value] = inputs as [Value, Value];
      const isExports =
        isGlobal(object, 'exports') ||
        (object.op === 'load' && object.text === 'exports' && isGlobal(object.first, 'module'));
      const isWhole = isGlobal(object, 'module') && text === 'exports';
      const isPageWide = isGlobal(object, 'window') || isGlobal(object, 'globalThis');
      const name = isWhole ? COMMON_JS : text && (isExports ? exported(text) : isPageWide && text);
      if (!name) continue;
      if (!module.variables.has(name)) module.variables.set(name, new Value('merge', at, module.top, NO_VALUES, text));
      module.variables.get(name)?.add(value);
    }
  }

  resolve(module: Module): void {
    const isComponent = isComponentFile(module);
    if (isComponent) {
      for (const { self } of module.functions) if (self) this.#pointsTo.link(this.#props(module), self);
      for (const record of module.records) {
        // A template names its component's methods, and the results of those that are computed.
        const methods = record.inputs.flatMap(({ payload }) =>
          payload instanceof Fn && payload.self ? [payload] : [],
        );
        if (methods.length > 0) this.#pointsTo.add(this.#props(module), record);
        for (const { name = '', returned, parameters } of methods)
          if (parameters.length === 0) this.#pointsTo.link(compose(record, [[name, returned]]), this.#props(module));
      }
      for (const [, name = ''] of module.file.text.matchAll(/\bexport let (\w+)/g))
        module.variables.get(name)?.add(new Value('load', 0, module.top, [this.#props(module)], name));
    }
    for (const value of module.externals) {
      if (value.op === 'import') this.import(value, value.payload as string, value.text);
      else if (value.text !== 'super') this.#global(value, value.text as string, isComponent);
    }
  }

  #library(name: string): Library {
    if (!this.#libraries.has(name))
      this.#libraries.set(name, this.#knowledge.knows(name) ? new Library(name) : FOREIGN);
    return this.#libraries.get(name) as Library;
  }

  /** The props and the state of all Vue and Svelte components, which templates join by name. */
  #props({ top }: Module): Value {
    this.props ??= new Value('merge', 0, top, NO_VALUES, PROPS);
    return this.props;
  }

  #global(value: Value, name: string, isComponent: boolean): void {
    const { module } = value;
    if (this.#fromWildcards(module, name, value, new Set([module]))) return;
    if (isComponent)
      this.#pointsTo.link(
        name === PROPS || /^(?:props|\$props|defineProps)$/.test(name)
          ? this.#props(module)
          : new Value('load', value.at, value.fn, [this.#props(module)], name),
        value,
      );
    // In Svelte, `$name` is what the store `name` holds.
    const store = module.file.path.endsWith('.svelte') ? name.replace(/^\$/, '') : name;
    const shared = module.variables.get(store) ?? this.#sources.pageGlobal(module, name);
    if (shared) this.#pointsTo.link(shared, value);
    else this.#pointsTo.add(value, this.#library('global').member(name));
  }

  import(into: Value, from: string, name: string | undefined): void {
    const importer = into.module;
    const isPython = importer.language === 'python';
    const choices = from.endsWith('/*') ? this.#sources.modulesUnder(importer, from) : [];
    for (const choice of choices) this.#whole(choice, into);
    if (choices.length > 0) return;
    const module = this.#sources.imported(importer, from, name);
    if (module && name === undefined) this.#whole(module, into);
    else if (module && this.export(module, name as string, into)) return;
    else if (isPython && name !== undefined && this.#submodule(importer, joinModule(from, name), into)) return;
    else if (isPython && name === undefined && this.#sources.isPackage(from))
      this.#pointsTo.add(into, new Package(importer, from));
    else if (module || this.#sources.isOwn(importer, from)) {
      if (!module && !this.#sources.exists(importer, from)) this.missing.add(into);
    } else {
      const [top = '', ...inner] = isPython ? from.split('.') : [packageOf(from)];
      const path = name === undefined ? inner : [...inner, name];
      this.#pointsTo.add(
        into,
        path.reduce((library, part) => library.member(part), this.#library(top)),
      );
    }
  }

  #whole(module: Module, into: Value): void {
    this.#pointsTo.add(into, module);
    const assigned = module.variables.get(COMMON_JS);
    if (assigned) this.#pointsTo.link(assigned, into);
  }

  #submodule(importer: Module, dotted: string, into: Value): boolean {
    const module = this.#sources.imported(importer, dotted);
    if (module) this.#pointsTo.add(into, module);
    return module !== undefined;
  }

  packageMember({ importer, dotted }: Package, name: string, into: Value): void {
    if (!this.#submodule(importer, `${dotted}.${name}`, into) && dotted.split('.').length < 8)
      this.#pointsTo.add(into, new Package(importer, `${dotted}.${name}`));
  }

  /** Makes `into` a name that a module exports. False when it has none such. */
  export(module: Module, name: string, into: Value, seen = new Set<Module>()): boolean {
    if (seen.has(module)) return false;
    seen.add(module);
    const assigned = module.variables.get(COMMON_JS);
    const own = module.variables.get(exported(name)) ?? (name === 'default' ? assigned : module.variables.get(name));
    // `from . import sibling` in a package's own `__init__.py` means the submodule.
    if (own && !own.inputs.includes(into)) {
      this.#pointsTo.link(own, into);
      return true;
    }
    if (assigned) {
      const field = new Value('load', into.at, into.module.top, [assigned], name);
      this.#pointsTo.visit(field);
      this.#pointsTo.link(field, into);
      return true;
    }
    if (module.file.path.endsWith('__init__.py') && this.#submodule(module, `.${name}`, into)) return true;
    if (this.#fromWildcards(module, name, into, seen)) return true;
    const definers = module.variables.has('__getattr__') ? this.#sources.definersUnder(module, name) : [];
    for (const definer of definers) this.export(definer, name, into, seen);
    return definers.length > 0;
  }

  /** The program's modules whose names a module takes as its own. */
  wildcardsOf(module: Module): Module[] {
    return module.wildcards.flatMap((from) => this.#sources.imported(module, from, '*') ?? []);
  }

  #fromWildcards(module: Module, name: string, into: Value, seen: Set<Module>): boolean {
    return module.wildcards.some((from) => {
      const inner = this.#sources.imported(module, from, '*');
      if (inner) return this.export(inner, name, into, seen);
      // A library's wildcard may give any name, so it is one more reading and not the answer.
      if (!this.#sources.isOwn(module, from)) this.import(into, from, name);
      return false;
    });
  }
}
