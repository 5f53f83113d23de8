import { appendTo, remembered } from '../../core/collections.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { buildFlowGraph } from '../flow/build.ts';
import type { Module, Value } from '../flow/graph.ts';
import { hasMinifiedLine, languageOf } from '../languages.ts';
import { pageIn } from '../syntax/embedded.ts';
import type { Parse } from '../syntax/parser.ts';
import { namesInConfigs } from './config-names.ts';
import { ancestorsOf, type ConfigName, joinPath, parentOf, type Repository } from './repository.ts';
import { resolveImport } from './resolve.ts';

const OWN_SPECIFIER = /^(?:[.#]|[@~$]\/)/;
const IMPORTS_FROM_FOLDER = /\b(?:import_module|__import__)\(\s*f?["']([\w.]*\w\.)(?:\{|["']\s*\+)/g;
const NOT_CODE = /\.(?:s?css|less|json|svg|png|jpe?g|md|txt|wasm|ya?ml)(?:\?.*)?$/;

export const isMinified = ({ text, path }: SourceFile): boolean =>
  /\.[cm]?js$/.test(path) &&
  text.length > 20_000 &&
  text.length / text.split('\n', 200).length > 500 &&
  hasMinifiedLine(text);

/** The flow graphs of the files that are analysed together. */
export class Sources {
  readonly repository: Repository;
  readonly modules: Module[] = [];
  /** Where each file stops making sense, for those that do. */
  readonly broken = new Map<Module, number>();
  readonly minified = new Set<string>();
  readonly #parse: Parse;
  readonly #byPath = new Map<string, Module | undefined>();
  readonly #definers = new Map<string, Module[]>();
  readonly #groups = new Map<Module, Module>();
  readonly #configNames = new Map<string, ConfigName>();
  #pageScripts: Map<string, Module[]> | undefined;

  constructor(repository: Repository, parse: Parse) {
    this.repository = repository;
    this.#parse = parse;
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  get(path: string): Module | undefined {
    return this.#byPath.get(path);
  }

  add(file: SourceFile, language = languageOf(file) ?? 'script'): Module {
    const { body, brokenAt } = this.#parse(file, language);
    const module = buildFlowGraph(file, language, body);
    if (brokenAt !== undefined) this.broken.set(module, brokenAt);
    this.#byPath.set(file.path, module);
    this.modules.push(module);
    return module;
  }

  #load(path: string): Module | undefined {
    if (!this.#byPath.has(path)) {
      const file = this.repository.read(path);
      this.#byPath.set(path, undefined);
      if (file && isMinified(file)) this.minified.add(path);
      else if (file) {
        this.add(file);
        const page = pageIn(file);
        if (page) this.modules.push(buildFlowGraph(page, 'script', this.#parse(page, 'script').body));
      }
    }
    return this.#byPath.get(path);
  }

  #resolve({ file, language }: Module, from: string, name?: string): string | undefined {
    return resolveImport(this.repository, file.path, language, from, name);
  }

  /** The files that `import_module(f"plugins.{name}")` may load, or a script's import of `./plugins/*`. */
  #pathsUnder({ file, language }: Module, prefix: string): string[] {
    const { repository } = this;
    const folders =
      language === 'python'
        ? ancestorsOf(file.path).map((above) => joinPath(above, ...prefix.split('.').filter(Boolean)))
        : [joinPath(parentOf(file.path), prefix.slice(0, -1))];
    const folder = folders.find((each) => !each.startsWith('..') && repository.list(each).size > 0);
    if (folder === undefined) return [];
    return [...repository.list(folder).keys()].flatMap((name) => {
      if (language === 'python') return /^(?!_|test_).*\.py$/.test(name) ? joinPath(folder, name) : [];
      const path = resolveImport(repository, file.path, language, prefix.slice(0, -1) + name);
      return path && path !== file.path && repository.isChecked(path) ? path : [];
    });
  }

  modulesUnder(importer: Module, prefix: string): Module[] {
    return this.#pathsUnder(importer, prefix).flatMap((path) => this.#byPath.get(path) ?? []);
  }

  /** A package with a `__getattr__` of its own loads each name at first use, from whichever of its modules defines it. */
  definersUnder({ file }: Module, name: string): Module[] {
    const folder = file.path.replace(/__init__\.py$/, '');
    const defines = ({ variables }: Module): boolean =>
      variables.get(name)?.inputs.some(({ op }) => op === 'class' || op === 'function') === true;
    return remembered(this.#definers, name, () => this.modules.filter(defines)).filter((each) =>
      each.file.path.startsWith(folder),
    );
  }

  #pathsImportedBy(module: Module): (string | undefined)[] {
    const imports = module.externals.filter(({ op }) => op === 'import');
    const paths = module.wildcards.map((from) => this.#resolve(module, from, '*'));
    for (const { payload, text } of imports) {
      const from = payload as string;
      paths.push(...(from.endsWith('/*') ? this.#pathsUnder(module, from) : [this.#resolve(module, from, text)]));
      if (module.language === 'python' && text && /^[a-z_]/.test(text))
        paths.push(this.#resolve(module, from.endsWith('.') ? from + text : `${from}.${text}`));
    }
    if (module.language !== 'python') return paths;
    for (const [, dotted = ''] of module.file.text.matchAll(/(?:^import |import_module\(["'])([\w.]+)/gm))
      paths.push(this.#resolve(module, dotted));
    for (const [, prefix = ''] of module.file.text.matchAll(IMPORTS_FROM_FOLDER))
      paths.push(...this.#pathsUnder(module, prefix));
    for (const named of /\bimport_module\((?!["'])/.test(module.file.text)
      ? namesInConfigs(this.repository, module.file.path)
      : []) {
      this.#configNames.set(`${named.path}:${named.name}`, named);
      paths.push(named.path);
    }
    return paths;
  }

  /** Reads these files, and those that they import unless `isInert` says that a file cannot matter. */
  include(
    paths: Iterable<string>,
    isInert: (path: string) => boolean = () => false,
    progress?: (done: number, total: number) => void,
  ): void {
    const wanted = new Set(paths);
    const edges: [Module, string][] = [];
    let done = 0;
    for (const path of wanted) {
      const module = this.#load(path);
      progress?.(++done, wanted.size);
      for (const next of module && !this.#groups.has(module) ? this.#pathsImportedBy(module) : []) {
        if (next === undefined || (!wanted.has(next) && isInert(next))) continue;
        wanted.add(next);
        edges.push([module as Module, next]);
      }
      if (module && !this.#groups.has(module)) this.#groups.set(module, module);
    }
    for (const [importer, path] of edges) {
      const imported = this.#byPath.get(path);
      if (imported) this.#groups.set(this.#groupOf(importer), this.#groupOf(imported));
    }
  }

  #groupOf(module: Module): Module {
    let root = module;
    for (let next = this.#groups.get(root); next && next !== root; next = this.#groups.get(root)) {
      this.#groups.set(root, this.#groups.get(next) ?? next);
      root = next;
    }
    return root;
  }

  /** Whether some chain of imports, in either direction, joins two files. */
  areConnected(one: Module, other: Module): boolean {
    return this.#groupOf(one) === this.#groupOf(other);
  }

  imported(importer: Module, from: string, name?: string): Module | undefined {
    const path = this.#resolve(importer, from, name);
    return path === undefined ? undefined : this.#byPath.get(path);
  }

  /** Whether an import names a file of the repository, which need not exist. */
  isOwn(importer: Module, from: string): boolean {
    return OWN_SPECIFIER.test(from) || this.#resolve(importer, from) !== undefined;
  }

  exists(importer: Module, from: string): boolean {
    return NOT_CODE.test(from) || this.#resolve(importer, from) !== undefined;
  }

  isPackage(name: string): boolean {
    return (
      !this.repository.isFramework(name) &&
      this.repository.foldersNamed(name).length > 0 &&
      /^(?:src|app|lib|core|utils|tools|backend|server)$/.test(name)
    );
  }

  namedInConfig(): { module: Module; name: string }[] {
    return [...this.#configNames.values()].flatMap(({ path, name }) => {
      const module = this.#byPath.get(path);
      return module ? [{ module, name }] : [];
    });
  }

  /** A page's plain scripts share their top-level names. Of several, the nearest file's is meant. */
  pageGlobal(user: Module, name: string): Value | undefined {
    if (!this.#pageScripts) {
      this.#pageScripts = new Map();
      for (const module of this.modules.filter(isPageScript))
        for (const key of module.variables.keys()) appendTo(this.#pageScripts, key, module);
    }
    const definers = isPageScript(user) ? (this.#pageScripts.get(name) ?? []) : [];
    for (const folder of definers.length > 0 ? ancestorsOf(user.file.path).slice(0, 3) : []) {
      const near = definers.find(
        ({ file }) => `${parentOf(file.path)}/`.startsWith(folder && `${folder}/`) && file.path.endsWith('.js'),
      );
      if (near) return near.variables.get(name);
    }
    return undefined;
  }
}

const isPageScript = ({ language, externals, file }: Module): boolean =>
  language === 'script' && /\.(?:js|html?)$/.test(file.path) && externals.every(({ op }) => op !== 'import');
