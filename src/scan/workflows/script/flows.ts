import { argumentsOf } from '../../../code/entries/tools.ts';
import type { Fn, Module, Value as Node } from '../../../code/flow/graph.ts';
import type { LanguageName } from '../../../code/languages.ts';
import { Repository as CodeFolder } from '../../../code/modules/repository.ts';
import { Sources } from '../../../code/modules/sources.ts';
import { Program } from '../../../code/program.ts';
import type { Parse } from '../../../code/syntax/parser.ts';
import { SAFE_FOR } from '../../../code/taint/marks.ts';
import { type Step as Edge, type Fact, Solver } from '../../../code/taint/solver.ts';
import { FlowRules } from '../../../code/taint/transfer.ts';
import { appendTo, remembered } from '../../../core/collections.ts';
import { subfolder } from '../../../files/folder.ts';
import type { SourceFile } from '../../../files/source-file.ts';
import { CodeKnowledge } from '../../../knowledge/libraries/rows.ts';
import type { Packs } from '../../../knowledge/packs/section.ts';
import type { Repository } from '../syntax/repository.ts';
import { isInput } from './names.ts';

const MAX_IMPORTED = 400_000;

const knowledge = new WeakMap<Packs, CodeKnowledge>();
const knowledgeOf = (packs: Packs): CodeKnowledge => remembered(knowledge, packs, () => new CodeKnowledge(packs));

/** Every node that a call, a store or a result is made from. */
function nodesOf(modules: readonly Module[]): Set<Node> {
  const nodes = new Set(
    modules.flatMap(({ functions, stores }) => [
      ...stores,
      ...functions.flatMap(({ calls, returned }) => [...calls, returned]),
    ]),
  );
  for (const { inputs } of nodes) for (const input of inputs) nodes.add(input);
  return nodes;
}

/** The folders of Python files near a script, which it may put on its search path. */
function filesNear(folder: CodeFolder, start: string): string[] {
  const files: string[] = [];
  const folders = [start];
  for (const path of folders)
    for (const [name, kind] of folders.length < 50 && path ? folder.list(path) : [])
      (kind === 'folder' ? folders : files).push(`${path}/${name}`);
  return files;
}

/** What the taint engine finds in a script and its modules. It holds for any inputs, so all runs share it. */
export class Flows {
  readonly program: Program;
  readonly entry: Module;
  /** Some of its imports were left unread. */
  readonly isPartial: boolean;
  /** The fields that some line assigns. */
  readonly stored: Set<string | undefined>;
  /** The fields that some class declares with a type, and that its constructor may so be given. */
  readonly declared: Set<string | undefined>;
  /** The arguments of tools, which any of the LLM calls may write. */
  readonly toolArguments = new Set<Node>();
  readonly #solver: Solver;
  readonly #roots = new Map<Fact, Node>();
  readonly #into = new Map<Fact, Edge[]>();
  readonly #origins = new Map<Node, Node[]>();

  constructor(repository: Repository, file: SourceFile, language: LanguageName, parse: Parse) {
    const folder = repository.root ? subfolder(repository.folder, repository.root.slice(0, -1)) : repository.folder;
    const near = filesNear(new CodeFolder(folder, [], () => false), file.path.replace(/\/?[^/]*$/, ''));
    const sources = new Sources(new CodeFolder(folder, near, () => false), parse);
    this.entry = sources.add(file, language);
    // Imports are read nearest first, so the limit cuts off the depths of an application that a script only touches.
    let size = 0;
    const isPastLimit = (path: string): boolean => {
      size += size > MAX_IMPORTED ? 0 : (sources.repository.read(path)?.text.length ?? 0);
      return size > MAX_IMPORTED;
    };
    sources.include([file.path], isPastLimit);
    this.isPartial = size > MAX_IMPORTED;
    const program = new Program(sources, knowledgeOf(repository.packs));
    this.program = program;
    this.stored = new Set(sources.modules.flatMap(({ stores }) => stores.map(({ text }) => text)));
    const fields = sources.modules.flatMap(({ classes }) => classes.flatMap(({ fields }) => [...fields]));
    this.declared = new Set(fields.flatMap(([name, { types, isPlain }]) => (types[0] || isPlain ? name : [])));
    const inputs = new Set([...nodesOf(sources.modules)].filter((node) => isInput(program, node)));
    const stopsAt = (call: Node): boolean => inputs.has(call);
    this.#solver = new Solver(new FlowRules(program, { stopsAt, judges: true }), program.whole, program.calls.length);
    for (const node of inputs) this.#roots.set(this.#solver.root(node, program.whole), node);
    for (const [node, path] of program.tools.flatMap((tool) => argumentsOf(program, tool))) {
      this.toolArguments.add(node);
      this.#roots.set(this.#solver.argument(node, path), node);
    }
    this.#solver.solve();
    for (const { steps } of this.#solver.facts) for (const step of steps) appendTo(this.#into, step.to, step);
  }

  #rootsBefore(facts: readonly Fact[], safe: number): Node[] {
    const found = new Set(facts);
    for (const fact of found)
      for (const { from, marks } of this.#into.get(fact) ?? []) if (!(marks & safe)) found.add(from);
    return [...found].flatMap((fact) => this.#roots.get(fact) ?? []);
  }

  /** The inputs whose text reaches a node. */
  originsOf(node: Node): Node[] {
    return remembered(this.#origins, node, () => this.#rootsBefore(this.#solver.factsOf(node), 0));
  }

  /** The inputs that choose the code or the program that a call runs. */
  runBy(call: Node, uses: readonly ('code' | 'shell' | 'program')[]): Node[] {
    return uses.flatMap((use) => {
      const operands = this.program.sinks.at(call).filter((sink) => sink.use === use);
      const hits = operands
        .flatMap(({ operand }) => this.#solver.factsOf(operand))
        .filter(({ sinks }) =>
          sinks?.some(({ sink, marks }) => sink.site === call && sink.use === use && !(marks & SAFE_FOR[use])),
        );
      return this.#rootsBefore(hits, SAFE_FOR[use]);
    });
  }

  /** The functions from which an LLM call is reached, and that nothing but a framework is seen to call. */
  unreached(): Fn[] {
    const { graph, llmCalls, unreadAgents } = this.program;
    const above = new Set([...llmCalls, ...unreadAgents].map(({ fn }) => fn));
    for (const fn of above) for (const { call } of graph.callers(fn)) above.add(call.fn);
    const loose = [...above].filter((fn) => fn.parent && graph.callers(fn).every(({ call }) => graph.steps.has(call)));
    // A module may hand such a function to a framework as it is imported.
    const handing = this.program.calls.filter(({ inputs }) =>
      inputs.slice(1).some((input) => graph.functionsIn(input).some((fn) => loose.includes(fn))),
    );
    return [...new Set([...handing.map(({ fn }) => fn).filter(({ module }) => module !== this.entry), ...loose])];
  }
}
