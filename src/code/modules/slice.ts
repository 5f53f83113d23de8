import { capturesOf } from '../../core/collections.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { namesLlmEndpoint } from '../../knowledge/hosts/llm.ts';
import type { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import {
  ASSISTANT_ROLE,
  IN_TOOLS_FOLDER,
  type LanguageName,
  LLM_COMMAND,
  LLM_PAGE,
  languageOf,
  packageOf,
} from '../languages.ts';
import { ImportIndex, importsOf } from './import-index.ts';
import type { Repository } from './repository.ts';
import { resolveImport } from './resolve.ts';

// Tools that the program's own loop runs need not import anything that shows it.
const DEFINES_TOOL =
  /@[\w.]*(?:tool|_function|\.action)\b|[\w(]Tool(?:\d|Base|Message|Handler|kit|Spec)?\b *[{<)[,]|\binput_?[sS]chema\b|\btool_?(?:[iI]nput|[aA]rgs|[cC]all\.(?:args|input))\b|\bparameters["']? *[:=] *\{|\bargs_schema\b/;
const RUNS_CODE = /(?:run_?[cC]ode|exec_?[cC]ell|execute_?[cC]ode)\(|\b(?:exec|eval)\(\s*[\w.(["']*[cC]ode\b/;
// An MCP server often hands its calls to an add-on inside another program, and a page to Electron's main process.
const SERVES_SOCKET =
  /\bipcMain\.(?:handle|on)\(|\b(?:process|parentPort\W?)\.on\(.message|exposeInMainWorld|\.accept\(\)[\s\S]{0,4000}\.(?:recv|makefile)\(/;
// What such a file loads is not among its imports.
const LOADS_PLUG_INS =
  /\bimport_module\(\s*f?["'][\w.]*\w\.(?:\{|["']\s*\+)|\b(?:import|require)\(`\.\.?\/[\w./-]*\$\{/;
const CHAT_REQUEST = /\bmodel["']?[:,][^{}]{0,200}\b(?:messages|prompt)["']?[:,]|\/\/api\.anthropic\.com/;
const READS_REPLY =
  /\bchoices\W{0,6}\[0\]\W{0,6}(?:get\(.)?(?:message|delta|text)\b|\bcandidates\W{0,6}\[0\]\W{0,6}content\b|\[0\]\W{1,3}generated_text\b/;
const WRITES_PROMPT =
  /\brole["']? *[:=] *["']system["']|\bllm\.a?(?:invoke|generate|chat|complete|predict)\(|\bLanguageModel\.create\(/;
const MAKES_AGENT = /Agent\([^()]{0,300}\b(?:model|llm) *[=:]/;
const OFFERS_TOOLS =
  /["'](?:tools\/call|actionGroup)["']|\(llm\.Tool\)|\bmcp_server=True|\.registerTool\(|\b(?:server|mcp)\.tool\(|^class Tools\b/m;
// A project that runs its own weights calls no API, and its tools still describe themselves to the LLM.
const DESCRIBES_TOOL = [/^class \w+\([\w.]*Tool\):/m, /^ +description\b.{0,20}=/im];
const TOOL_LIBRARY = /^(?!\.)(?:@[^/]*\/)?[^/.]*(?:mcp|dify_plugin)|^@[^/]*mcp|^@opencode-ai\/plugin/;
const RENDERS =
  /(?:inner|outer|Adjacent)HTML|InnerHTML|\$html=|\bsrc[dD]oc\b|document\.write|\.html\(\w|\$\.(?:ajax|get|post)\(|-markdown['"]|streamdown|markdown-to-jsx|\bpostprocess\b|TrustHtml|unsafeHTML/;
const DEFINES_ROUTE = /\b(?:app|router|bp|api)\.(?:post|route)\(\s{0,20}["'](?:\/[\w-]{1,40}){0,8}\/([\w-]{3,40})["']/g;
const ADDRESS_END = /(?<!\.(?:post|route)\(\s{0,20}["'][\w/-]{0,100})\/([\w-]{3,40})["'`] *,/g;
const TEMPLATE_FILTER = /@\w+\.(?:template_)?filter\b/;
const ACTS =
  /subprocess|child_process|\b(?:exec|eval|open|fetch|execute|query|system|goto|navigate|send_?[mM]ail|writeFile\w*)\(|\b(?:requests|httpx|axios)\./;
const TALKS_TO_SERVER = /\bfetch\(|axios|WebSocket|EventSource|use(?:Chat|Completion|SWR)|createContext/;
const IN_BROWSER = /\b(?:document\.|window\.|Vue\b)/;
/** A copy of a library, such as jQuery, is read only where a file imports it. */
const VENDORED = /^\s*\/\*!|@license\b/;
const MIN_LIBRARY_LENGTH = 60_000;
const VIEW = /\.(?:[jt]sx|vue|svelte)$/;

const escaped = (name: string): string => name.replace(/[.$()]/g, '\\$&');

/** The files that show each sign of mattering. */
export type Signs = Record<'seeds' | 'tools' | 'pages' | 'scripts' | 'routes', string[]>;

/** Picks the files to analyse, outward from those that use an LLM. The rest of a repository is never parsed. */
export class Slice {
  readonly index = new ImportIndex();
  /** The files that use an LLM. */
  readonly seeds: string[] = [];
  readonly #tools: string[] = [];
  readonly #pages: string[] = [];
  readonly #scripts: string[] = [];
  readonly #routes: string[] = [];
  readonly #knowledge: CodeKnowledge;
  readonly #distinctive: RegExp;
  readonly #callsOf = new Map<string, RegExp>();

  constructor(knowledge: CodeKnowledge) {
    this.#knowledge = knowledge;
    const rows = knowledge.sources.all.filter(({ kind, named, gives }) => kind === 'llm' && named === '.' && !gives);
    this.#distinctive = new RegExp(`\\.(?:${rows.flatMap(({ calls = [] }) => calls.map(escaped)).join('|')})\\(`);
  }

  /** A cloud's SDK does far more than call an LLM, so the file must also name such a call. */
  #usesLibrary(library: string, text: string): boolean {
    if (!this.#knowledge.isLlmLibrary(library)) return false;
    if (!this.#callsOf.has(library)) {
      const names = this.#knowledge.llmRowsOf(library).flatMap(({ calls = [] }) => calls);
      const isGeneral = /^(?:google|azure|a?i?o?boto3|vscode|transformers|huggingface_hub|replicate|snowflake)$/.test(
        library,
      );
      this.#callsOf.set(
        library,
        new RegExp(
          isGeneral
            ? `Agent|FunctionTool|text-generation|\\b(?:${names.map(escaped).join('|').replace('|\\(\\)', '')})\\(`
            : '',
        ),
      );
    }
    return this.#callsOf.get(library)?.test(text) === true;
  }

  importsLlm({ text }: SourceFile, language: LanguageName, imports: string[]): boolean {
    const libraryOf = (name: string): string =>
      language === 'python' ? (name.split('.', 1)[0] as string) : packageOf(name);
    return imports.some((name) => this.#usesLibrary(libraryOf(name), text));
  }

  #callsLlm(text: string): boolean {
    if ([READS_REPLY, OFFERS_TOOLS, WRITES_PROMPT, ASSISTANT_ROLE, MAKES_AGENT].some((sign) => sign.test(text)))
      return true;
    if (DESCRIBES_TOOL.every((sign) => sign.test(text))) return true;
    if (/subprocess|child_process|execa/.test(text) && LLM_COMMAND.test(text)) return true;
    if (CHAT_REQUEST.test(text) && /\bfetch\(|\.post\(/.test(text)) return true;
    return (
      this.#distinctive.test(text) || (/http|\/v1|\/api\//.test(text) && namesLlmEndpoint(text, this.#knowledge.packs))
    );
  }

  add(file: SourceFile, language: LanguageName, imports: string[], isSeed: boolean): void {
    this.#sort(file, language);
    if (
      isSeed ||
      imports.some((name) => TOOL_LIBRARY.test(name)) ||
      this.importsLlm(file, language, imports) ||
      this.#callsLlm(file.text) ||
      (LLM_PAGE.test(file.path) && RENDERS.test(file.text))
    )
      this.seeds.push(file.path);
  }

  #sort({ path, text }: SourceFile, language: LanguageName): void {
    if (
      [DEFINES_TOOL, RUNS_CODE, SERVES_SOCKET, LOADS_PLUG_INS].some((sign) => sign.test(text)) ||
      IN_TOOLS_FOLDER.test(path)
    )
      this.#tools.push(path);
    if (text.search(DEFINES_ROUTE) >= 0) this.#routes.push(path);
    if (language === 'python') {
      if (text.includes('markdown') && TEMPLATE_FILTER.test(text)) this.#pages.push(path);
      return;
    }
    if (VENDORED.test(text.slice(0, 400)) && text.length > MIN_LIBRARY_LENGTH) return;
    if (RENDERS.test(text)) this.#pages.push(path);
    else if (/\.(?:js|html?)$/.test(path) && IN_BROWSER.test(text) && TALKS_TO_SERVER.test(text))
      this.#scripts.push(path);
  }

  #signs(): Signs {
    return { seeds: this.seeds, tools: this.#tools, pages: this.#pages, scripts: this.#scripts, routes: this.#routes };
  }

  /** Hands over what `add` has found, for the slice of another thread. */
  takeSigns(): Signs {
    return Object.fromEntries(Object.entries(this.#signs()).map(([kind, paths]) => [kind, paths.splice(0)])) as Signs;
  }

  addSigns(signs: Signs): void {
    for (const [kind, paths] of Object.entries(this.#signs())) paths.push(...signs[kind as keyof Signs]);
  }

  /** The files of the routes whose addresses are written in a file with tools or an LLM. */
  #routesAskedFor(repository: Repository): string[] {
    const found = (path: string, pattern: RegExp): string[] => capturesOf(repository.read(path)?.text ?? '', pattern);
    const callers = this.#routes.length > 0 ? [...this.#tools, ...this.seeds] : [];
    const asked = new Set(callers.flatMap((path) => found(path, ADDRESS_END)));
    return asked.size > 0
      ? this.#routes.filter((path) => found(path, DEFINES_ROUTE).some((end) => asked.has(end)))
      : [];
  }

  /** The files that use an LLM, their importers, what those import, and the plug-ins of all these. */
  filesIn(repository: Repository): SourceFile[] {
    const importersOf = (path: string): string[] => this.index.importersOf(path, repository);
    const callers = new Set([
      ...this.seeds,
      ...this.#tools,
      ...this.#pages,
      ...this.#routesAskedFor(repository),
      ...(this.#pages.length > 0 ? this.#scripts : []),
    ]);
    for (const path of callers) for (const importer of importersOf(path)) callers.add(importer);
    const files = new Map<string, SourceFile | undefined>();
    const include = (paths: string[]): void => {
      const wanted = new Set(paths.sort());
      for (const path of wanted) {
        const file = repository.read(path);
        files.set(path, file);
        for (const specifier of file ? importsOf(file) : []) {
          const next = resolveImport(repository, path, languageOf(file as SourceFile) ?? 'script', specifier, '*');
          if (next !== undefined && !files.has(next) && !isInert(repository, next)) wanted.add(next);
        }
      }
    };
    include([...callers]);
    // A subclass or a listener imports what it serves, and nothing need import it.
    include(
      [...new Set([...files.keys()].flatMap(importersOf))].filter((path) => !files.has(path) && acts(repository, path)),
    );
    return [...files.values()].filter((file) => file !== undefined);
  }
}

const acts = (repository: Repository, path: string): boolean =>
  (VIEW.test(path) ? TALKS_TO_SERVER : ACTS).test(repository.read(path)?.text ?? '');

/** A view that neither talks to a server nor leads to raw markup. */
export const isInert = (repository: Repository, path: string): boolean => VIEW.test(path) && !acts(repository, path);
