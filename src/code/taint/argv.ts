import { fits } from '../../knowledge/libraries/rows.ts';
import type { Packs } from '../../knowledge/packs/section.ts';
import { readArgv, type Word } from '../../knowledge/shell/index.ts';
import type { CallGraph } from '../calls/call-graph.ts';
import { type Constants, HOLE } from '../calls/constants.ts';
import { argumentOf, dottedName, ITEMS, receiverOf, type Value } from '../flow/graph.ts';
import { INTERPRETED, OPTIONS, SAFE_FOR, SPREAD } from './marks.ts';

const INTERPRETER_NAMES: [RegExp, string][] = [
  [/executable|python|interpreter/i, 'python'],
  [/execPath|node_?(?:bin|path)/i, 'node'],
  [/shell|bash/i, 'sh'],
];

/** These run, or build into a program, the file that they are given. A formatter or a linter does not. */
const RUNS_ITS_FILE =
  /(?:^|[ /])(?:pytest|unittest|manim(?:gl)?|streamlit|jupyter|blender|jest|vitest|mocha|ts-node|tsx|g(?:cc|\+\+)|clang\S*|rustc|javac?|go run|Rscript|julia)(?: |$)/;

const SCRIPT_FILE = /\.(?:py|sh|[cm]?js|ts|rb|ps1|R)$/;
const TAKES_QUERY = /^(?:(?:psql|duckdb) (?:.* )?-c|mysql (?:.* )?-e|sqlcmd (?:.* )?-Q|sqlite3 (?:-\S+ )*[^-\s]\S*)$/;

export const wordsOfLastCommand = (line: string): string[] =>
  (line.split(/&&|\|\||[;|\n(]/).at(-1) as string)
    .replace(/["']/g, '')
    .replaceAll(HOLE, 'x')
    .split(/\s+/)
    .filter(Boolean);

/** Whether text at some place of an argument list chooses what runs, as the one shell reader sees it. */
export class ArgumentLists {
  readonly #graph: CallGraph;
  readonly #constants: Constants;
  readonly #packs: Packs | undefined;

  constructor(graph: CallGraph, constants: Constants) {
    this.#graph = graph;
    this.#constants = constants;
    this.#packs = graph.knowledge.packs;
  }

  #word(value: Value): string {
    const [text = HOLE] = this.#constants.of(value);
    return text.replaceAll(HOLE, 'x');
  }

  /** A program's path is often a setting, and then its variable says what it is. */
  programs(value: Value): string[] {
    // A name is seen through a conversion, as in `str(python_path)`.
    const inner = value.op === 'call' && value.inputs.length === 2 ? (value.inputs[1] as Value) : value;
    const names = [value, inner].map(
      (each) => `${dottedName(each)} ${each.op === 'constant' ? '' : (each.text ?? '')}`,
    );
    const named = INTERPRETER_NAMES.find(([pattern]) => pattern.test(names.join(' ')))?.[1];
    return this.#constants.of(value).map((text) => (text.endsWith(HOLE) && named ? named : text.replaceAll(HOLE, 'x')));
  }

  /** The marks for text that comes after these words. */
  after(words: string[], chosen: Word): number {
    if (words.length === 0) return 0;
    const runs = readArgv([...words, chosen], this.#packs).acts.filter((act) => act.trait === 'exec' && act.chosen);
    const isMany = typeof chosen !== 'string' && chosen.many;
    if (runs.some(({ route }) => route === 'direct' || (route === 'flag' && isMany && words.length === 1)))
      return INTERPRETED;
    // The program is out of sight, and the flag says what follows.
    return /^(?:-l?c|-e|--eval|-Command|\/c)$/.test(words.at(-1) ?? '') && /^(?:-|x$|\/c)/.test(words[0] ?? '')
      ? OPTIONS
      : SAFE_FOR.program;
  }

  /** The words that come before a list's own, as in `spawn(program, list)` and `[program] + list`. */
  #lead(list: Value): string[][] {
    for (const use of list.uses) {
      const before = use.op === 'call' && argumentOf(use, 1) === list ? argumentOf(use, 0) : undefined;
      if (before && before.op !== 'list') return this.programs(before).map((program) => [program]);
      if (use.op === 'join' && use.first !== list) return this.#wordsOf(use.first);
      const call = use.op === 'call' && use.first.text === 'extend' ? receiverOf(use) : undefined;
      if (call) return this.#wordsOf(call);
    }
    return this.#leadInHelper(list) ?? [[]];
  }

  /** The words that a helper puts before the list that it is given, as in `["adb"] + words`. */
  #leadInHelper(list: Value): string[][] | undefined {
    const bindings = list.uses.flatMap((use) => this.#graph.callees(use)).flatMap((edge) => edge.bindings);
    for (const { argument, parameter } of bindings)
      for (const use of argument === list ? parameter.uses : []) {
        const literal = use.op === 'join' ? use.first : use;
        const end = use.op === 'join' ? literal.inputs.length : use.inputs.indexOf(parameter);
        const isPut = use.op === 'join' || use.keys?.[end] === ITEMS;
        if (literal.op === 'list' && isPut && end > 0)
          return [literal.inputs.slice(0, end).map((word) => this.#word(word))];
      }
    return undefined;
  }

  #upTo(list: Value, end: number): string[][] {
    const own = list.inputs.slice(0, end);
    return this.#lead(list).flatMap((lead) => {
      const [first] = own;
      const spread = first && list.keys?.[0] === ITEMS ? this.#listsIn(first).filter((each) => each !== list) : [];
      if (spread.length > 0)
        return spread.map(({ inputs }) => [...lead, ...[...inputs, ...own.slice(1)].map((word) => this.#word(word))]);
      const starts =
        lead.length === 0 && first && list.keys?.[0] !== ITEMS ? this.programs(first) : [first && this.#word(first)];
      return starts.map((start) => [
        ...lead,
        ...(start === undefined ? [] : [start]),
        ...own.slice(1).map((word) => this.#word(word)),
      ]);
    });
  }

  /** The lists that a value may be, also as any entry of a table. */
  #listsIn(value: Value): Value[] {
    const isAnyEntry = value.op === 'load' && value.text === undefined;
    const entries = isAnyEntry ? this.#constants.literals(value.first).flatMap(({ inputs }) => inputs) : [];
    return [...this.#constants.literals(value), ...entries].filter(({ op }) => op === 'list');
  }

  #wordsOf(value: Value): string[][] {
    const lists = this.#listsIn(value);
    return lists.length > 0 ? lists.flatMap((list) => this.#upTo(list, list.inputs.length)) : [['x']];
  }

  #marks(starts: string[][], value: Value, isMany: boolean): number {
    const [text = ''] = this.#constants.of(value);
    const chosen = { start: (!isMany && text.split(HOLE, 1)[0]) || undefined, many: isMany };
    const all = starts.map((words) => {
      const marks = this.after(words, chosen);
      return marks === SAFE_FOR.program && isMany && !words.includes('--') ? OPTIONS | SPREAD : marks;
    });
    return [INTERPRETED, 0, OPTIONS, OPTIONS | SPREAD].find((marks) => all.includes(marks)) ?? SAFE_FOR.program;
  }

  /** With `isFile`, the word is the path of a file that holds the text. */
  inList(list: Value, index: number, isFile: boolean): number {
    const starts = this.#upTo(list, index);
    if (isFile && starts.some((words) => RUNS_ITS_FILE.test(words.join(' ')))) return INTERPRETED;
    // A script that is handed to a program out of sight is likely to be run.
    const isScript = isFile && this.#constants.of(list.inputs[index]).some((path) => SCRIPT_FILE.test(path));
    if (isScript && starts.some(([program = '']) => /(?:^|\/)x$/.test(program))) return OPTIONS;
    return this.#marks(starts, list.inputs[index] as Value, list.keys?.[index] === ITEMS);
  }

  /** What a word is to a plain program such as `cat` or `curl`: an address, a query, or a path that it changes or reads. */
  roleInList(list: Value, index: number): 'fetch' | 'sql' | 'write' | 'delete' | 'read' | undefined {
    const [words = []] = this.#upTo(list, index);
    if (TAKES_QUERY.test(words.join(' '))) return 'sql';
    const acts = words.length > 0 ? readArgv([...words, {}], this.#packs).acts.filter(({ chosen }) => chosen) : [];
    const does = (wanted: string): boolean =>
      acts.some(({ trait, route, contentless }) => trait === wanted && route === 'direct' && !contentless);
    if (acts.some(({ trait }) => trait === 'exec')) return undefined;
    if (does('send')) return 'fetch';
    if (does('files')) return 'write';
    if (words[0] === 'rm') return 'delete';
    return does('private') ? 'read' : undefined;
  }

  /** Whether a word is the line of `sh -c`. Text that was a plain word of another list is not safe there. */
  isShellLine(list: Value, index: number): boolean {
    return this.#upTo(list, index).some((words) => /^(?:\S*\/)?(?:ba|z|da)?sh -l?c$/.test(words.join(' ')));
  }

  /** Whether the words before one fit a pattern, and the program would take it as an option if it began with a dash. */
  couldBeOption(list: Value, index: number, after: string): boolean {
    const [words = []] = this.#upTo(list, index);
    return (
      fits(after, words.join(' ')) &&
      !words.includes('--end-of-options') &&
      this.#constants.of(list.inputs[index]).some((text) => text.startsWith(HOLE)) &&
      readArgv([...words, {}], this.#packs).acts.some(({ chosen, route }) => chosen && route === 'flag')
    );
  }

  /** `run("git", "log", text)`, where the helper takes any number of words. */
  inCall(call: Value, index: number): number {
    const words = call.inputs.slice(1, index).map((word) => this.#word(word));
    return this.#marks([words], call.inputs[index] as Value, call.keys?.[index] === ITEMS);
  }

  /** `args.push(flag, text)` */
  appended(call: Value, list: Value, index: number): number {
    const pushed = call.inputs.slice(1, index).map((word) => this.#word(word));
    const isMany = call.keys?.[index] === ITEMS || call.first.text === 'extend';
    const value = call.inputs[index] as Value;
    // An inner list has been judged with these words before it.
    if (value.op === 'list' || value.inputs[0]?.op === 'list') return 0;
    return this.#marks(
      this.#wordsOf(list).map((words) => [...words, ...pushed]),
      value,
      isMany,
    );
  }

  /** Whether the word that follows this start of a shell line is code that the line's last command runs. */
  runsNextWord(before: string): boolean {
    const words = wordsOfLastCommand(before);
    return words.length > 1 && this.after(words, { many: false }) === INTERPRETED;
  }

  /** Whether a file's path, pasted after these texts, is still a path or is the script that a line runs. */
  runsFile(before: string[]): boolean {
    return before.some((text) => {
      const words = wordsOfLastCommand(text.replace(/(?<=^|[&;|])\W*?\uE000\W*$/, 'python'));
      if (!text.includes(' ') || RUNS_ITS_FILE.test(words.join(' '))) return true;
      return words[0] !== 'cd' && this.after(words, {}) !== SAFE_FOR.program;
    });
  }

  /** `[program] + words` */
  concatenated(before: Value, words: Value): number {
    return words.op === 'list' ? 0 : this.#marks(this.#wordsOf(before), words, true);
  }
}
