import { languageOf, packageOf } from '../../../code/languages.ts';
import { namesInConfigs } from '../../../code/modules/config-names.ts';
import type { Repository } from '../../../code/modules/repository.ts';
import { resolveImport } from '../../../code/modules/resolve.ts';
import { exported, type Node } from '../../../code/syntax/ir.ts';
import type { Parse } from '../../../code/syntax/parser.ts';
import type { SourceFile } from '../../../files/source-file.ts';
import { frameworksIn } from '../select.ts';
import { fieldOf } from './inspect.ts';
import type { Machine } from './machine.ts';
import { type Module, read, Scope } from './scope.ts';
import { either, type Opaque, opaque, optionsOf, type Place, type Struct, struct, type Value } from './values.ts';

type Import = Extract<Node, { op: 'import' }>;

const COMMON_JS = 'module';

/** Parses and reads modules as imports reach them. */
export class Modules {
  readonly loaded = new Map<string, Module>();
  readonly #machine: Machine;
  readonly repository: Repository;
  readonly #parse: Parse;
  readonly #exports = new Map<Module, Struct>();

  constructor(machine: Machine, repository: Repository, parse: Parse) {
    this.#machine = machine;
    this.repository = repository;
    this.#parse = parse;
  }

  load(file: SourceFile): Module {
    const known = this.loaded.get(file.path);
    if (known) return known;
    const { body, brokenAt } = this.#parse(file);
    const language = languageOf(file) ?? 'script';
    const module: Module = {
      file,
      language,
      brokenAt,
      usesFramework: frameworksIn(file).length > 0,
      variables: new Map(),
      wildcards: [],
      definitions: new Map(),
      dispatch: new Map(),
    };
    this.loaded.set(file.path, module);
    if (language === 'script') {
      const exports = struct({ module, offset: 0 });
      this.#exports.set(module, struct(exports.at, [['exports', exports]]));
      module.variables.set('exports', exports).set(COMMON_JS, this.#exports.get(module) ?? exports);
    }
    this.#machine.start({}, () => this.#machine.evaluate(body, new Scope(module)));
    return module;
  }

  /** The repository's module that an import names, or else the library. */
  #find(from: string, importer: Module, name?: string): Module | Opaque | undefined {
    const path = resolveImport(this.repository, importer.file.path, importer.language, from, name);
    const file = path === undefined ? undefined : (this.loaded.get(path)?.file ?? this.repository.read(path));
    if (file) return this.load(file);
    const at = { module: importer, offset: 0 };
    // Prisma's client is generated at build time, into a folder of the project's choice.
    if (/generated\/prisma|prisma\/generated/.test(from)) return opaque(at, 'prisma', '');
    if (path !== undefined || /^(?:[.#]|[@~$]\/)/.test(from)) return undefined;
    if (importer.language === 'script') return opaque(at, packageOf(from), '');
    const [library = '', ...inner] = from.split('.');
    return opaque(at, library, inner.join('.'));
  }

  import({ from, name, alias, at: offset }: Import, importer: Module): Value {
    const at = { module: importer, offset };
    const found = this.#find(from, importer, name);
    const label = name === undefined || name === 'default' ? (alias ?? 'default').replace(exported(''), '') : name;
    if (!found) {
      const inner = importer.language === 'python' && name ? this.#find(joinModule(from, name), importer) : undefined;
      return inner && !('kind' in inner) ? { kind: 'namespace', module: inner } : opaque(at, 'missing', label);
    }
    if (!('kind' in found)) {
      if (name === undefined) return this.#commonJsExports(found) ?? { kind: 'namespace', module: found };
      const value = this.#lookUp(found, name, at);
      if (value) return value;
      // An interface or a type has no value, and the object that it describes is no missing code.
      const isType =
        importer.language === 'script' &&
        /^[A-Z][a-z]/.test(name) &&
        /\b(?:interface|type)\b|export \*/.test(found.file.text);
      return opaque(at, isType ? '' : 'missing', label);
    }
    if (name === undefined || name === 'default') return { ...found, at, name: label };
    return opaque(at, found.library, found.path ? `${found.path}.${name}` : name);
  }

  /** What the config files around this place name, for a module that is imported by a name from them. */
  namedInConfig(at: Place): Value[] {
    return namesInConfigs(this.repository, at.module.file.path).flatMap(({ path, name }) => {
      const file = this.repository.read(path);
      return (file && this.#lookUp(this.load(file), name, at)) ?? [];
    });
  }

  #commonJsExports(module: Module): Value | undefined {
    const given = optionsOf(fieldOf(this.#exports.get(module), 'exports')).filter(
      (value) => value.kind !== 'struct' || value.of || value.fields.size + value.rest.length > 0,
    );
    return given.length > 0 ? either(given) : undefined;
  }

  #own(module: Module, name: string, seen: Set<Module>): Value | undefined {
    if (seen.has(module)) return undefined;
    seen.add(module);
    const own = read(module.variables, exported(name)) ?? read(module.variables, name);
    return (
      own ??
      fieldOf(fieldOf(this.#exports.get(module), 'exports'), name) ??
      this.fromWildcards(module, name, false, seen)
    );
  }

  #lookUp(module: Module, name: string, at: Place): Value | undefined {
    const own = this.#own(module, name, new Set());
    if (own) return own;
    if (name === 'default') return fieldOf(this.#exports.get(module), 'exports');
    const inner = module.file.path.endsWith('__init__.py') ? this.#find(`.${name}`, module) : undefined;
    if (inner && !('kind' in inner)) return { kind: 'namespace', module: inner };
    const library = module.wildcards.map((from) => this.#find(from, module)).find((found) => found && 'kind' in found);
    return library && this.#machine.member(library as Opaque, name, at);
  }

  exportOf(module: Module, name: string, at: Place): Value {
    return this.#lookUp(module, name, at) ?? opaque(at, 'missing', name);
  }

  /** A name from `export *` or `import *`. Only Python's brings it into the module's own code. */
  fromWildcards(module: Module, name: string, inside: boolean, seen = new Set([module])): Value | undefined {
    if (module.wildcards.length === 0 || (inside && module.language === 'script')) return undefined;
    let library: Opaque | undefined;
    for (const from of module.wildcards) {
      const path = resolveImport(this.repository, module.file.path, module.language, from);
      // An index file may pass on hundreds of modules. Those that never mention the name stay unparsed.
      if (path !== undefined && !this.repository.mayExport(path, name)) continue;
      const found = this.#find(from, module);
      if (found && 'kind' in found) library ??= this.repository.isFramework(found.library) ? found : undefined;
      const value = found && !('kind' in found) ? this.#own(found, name, seen) : undefined;
      if (value) return value;
    }
    return library && /^[A-Z]|tool|agent|handoff/.test(name)
      ? this.#machine.member(library, name, library.at)
      : undefined;
  }

  /** What `import * as tools` holds, for code that passes all of it on. */
  asStruct(module: Module, seen = new Set<Module>()): Struct {
    const result = struct({ module, offset: 0 });
    if (seen.has(module)) return result;
    seen.add(module);
    for (const from of module.wildcards) {
      const found = this.#find(from, module);
      for (const entry of found && !('kind' in found) ? this.asStruct(found, seen).fields : [])
        result.fields.set(...entry);
    }
    for (const key of module.variables.keys()) {
      const name = key.slice(exported('').length);
      if (key === exported(name) && name !== 'default') result.fields.set(name, this.exportOf(module, name, result.at));
    }
    const listed = [
      ...module.file.text.matchAll(/\bexport\s+(?:(?:async\s+)?(?:const|let|function|class)\s+(\w+)|\{([^}]*)\})/g),
    ];
    for (const name of listed.flatMap(([, one, many]) => one ?? many?.match(/\w+(?=\s*(?:,|$))/g) ?? [])) {
      result.fields.set(name, this.exportOf(module, name, result.at));
    }
    return result;
  }
}

const joinModule = (from: string, name: string): string => (from.endsWith('.') ? from + name : `${from}.${name}`);
