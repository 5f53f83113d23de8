import { appendTo, remembered } from '../../core/collections.ts';
import type { RowOf } from '../packs/schema.ts';
import { type Packs, section } from '../packs/section.ts';
import channels from './channels.yaml?pack';
import guessedSinks from './guessed-sinks.yaml?pack';
import inputs from './inputs.yaml?pack';
import llm from './llm.yaml?pack';
import sanitiserPack from './sanitisers.yaml?pack';
import pythonSinks from './sinks-python.yaml?pack';
import scriptSinks from './sinks-script.yaml?pack';
import summaries from './summaries.yaml?pack';

export type SourceRow = RowOf<'sources'>;
export type SinkRow = RowOf<'sinks'>;
export type SummaryRow = RowOf<'summaries'>;
export type SanitiserRow = RowOf<'sanitisers'>;
type CallRow = Pick<SourceRow, 'language' | 'library' | 'of' | 'calls' | 'named'>;

/** One thing that a callee may be: `name` of an object that `type` made, in `library`. */
export interface LibraryName {
  library: string;
  type: string;
  name: string;
}

export interface Callee {
  language: 'python' | 'script';
  /** As the code has it: the object, and the method or function. */
  receiver: string;
  name: string;
  /** The variable that holds the object, where `receiver` is how it was made. */
  variable?: string;
  known: readonly LibraryName[];
}

const patterns = new Map<string, RegExp>();

export function fits(pattern: string, text: string, flags = ''): boolean {
  let compiled = patterns.get(flags + pattern);
  if (!compiled) {
    compiled = new RegExp(pattern, flags);
    patterns.set(flags + pattern, compiled);
  }
  return compiled.test(text);
}

const anyOf = (names: Iterable<string>): RegExp =>
  new RegExp(`^(?:${[...names].map((name) => name.replace(/[.$()]/g, '\\$&').replaceAll('*', '.*')).join('|')})$`);

const isNamedBy = (pattern: string, name: string): boolean =>
  name.startsWith(pattern.slice(0, pattern.indexOf('*'))) && anyOf([pattern]).test(name);

/** Whether a package is among those that these rows name. */
function librariesOf(rows: readonly CallRow[]): (library: string) => boolean {
  const names = new Set(rows.flatMap(({ library = [] }) => library));
  // One pattern for all would take V8 longer to compile than a small check takes to use it.
  const open = [...names].filter((name) => name.includes('*'));
  const answers = new Map<string, boolean>();
  return (library) => {
    if (!answers.has(library))
      answers.set(library, names.has(library) || open.some((name) => isNamedBy(name, library)));
    return answers.get(library) === true;
  };
}

interface Entry<Row> {
  row: Row;
  /** What must stand before the last name. */
  before: string;
}

const endsIn = (dotted: string, end: string): boolean => dotted === end || dotted.endsWith(`.${end}`);

/** The rows of one section, by the last name of each call. */
export class RowIndex<Row extends CallRow> {
  readonly all: Row[];
  readonly #byName = new Map<string, Entry<Row>[]>();
  readonly #byPattern: [RegExp, Entry<Row>[]][] = [];
  readonly #fitting = new Map<string, Entry<Row>[]>();
  readonly #libraries = new Map<Row, (library: string) => boolean>();

  constructor(rows: Row[]) {
    this.all = rows;
    for (const row of rows.toReversed()) {
      const patterns = row.calls?.filter((call) => call.includes('*')) ?? [];
      if (patterns.length > 0) this.#byPattern.push([anyOf(patterns), [{ row, before: '' }]]);
      for (const call of row.calls ?? []) {
        const dot = call.lastIndexOf('.');
        appendTo(this.#byName, call === '()' ? '' : call.slice(dot + 1), {
          row,
          before: call.slice(0, Math.max(dot, 0)),
        });
      }
    }
  }

  #entries(name: string): Entry<Row>[] {
    if (this.#byPattern.length === 0) return this.#byName.get(name) ?? [];
    return remembered(this.#fitting, name, () => [
      ...(this.#byName.get(name) ?? []),
      ...this.#byPattern.flatMap(([pattern, entries]) => (pattern.test(name) ? entries : [])),
    ]);
  }

  has(name: string): boolean {
    return this.#entries(name).length > 0;
  }

  #isIn(row: Row, library: string): boolean {
    if (!this.#libraries.has(row)) this.#libraries.set(row, librariesOf([row]));
    return this.#libraries.get(row)?.(library) === true;
  }

  /** The rows that hold for a callee, the user's first. */
  match(callee: Callee): Row[] {
    const found: Row[] = [];
    const { language, receiver, known, variable } = callee;
    const follows = (before: string, type = ''): boolean =>
      !before || before === type || endsIn(receiver.replaceAll('()', ''), before);
    const add = (row: Row): unknown =>
      (row.language ?? language) === language && !found.includes(row) && found.push(row);
    for (const { library, type, name } of known) {
      for (const { row, before } of this.#entries(name)) {
        // `open` is the language's own, and `window.open` or `x.open` is not.
        const isOther = library === 'global' && !before && type !== '' && type !== name;
        if (!isOther && this.#isIn(row, library) && follows(before, type) && (!row.of || fits(row.of, type))) add(row);
      }
    }
    for (const { row, before } of this.#entries(callee.name)) {
      const { named, library } = row;
      if (!named || !follows(before) || !(fits(named, receiver) || (variable && fits(named, variable)))) continue;
      if (!library || known.every((each) => each.library === 'global' || this.#isIn(row, each.library))) add(row);
    }
    return found;
  }
}

const indexed = <Row extends CallRow>(rows: Row[]): RowIndex<Row> => new RowIndex(rows);
const sources = section('sources', [llm, inputs], indexed);
const sinks = section('sinks', [guessedSinks, pythonSinks, scriptSinks], indexed);
const summaryRows = section('summaries', [summaries, channels], indexed);
const sanitisers = section('sanitisers', [sanitiserPack], indexed);

/** Whether a package is one that calls an LLM. */
export const llmLibraries = (packs?: Packs): ((library: string) => boolean) =>
  librariesOf(sources(packs).all.filter(({ kind, beside }) => !beside && /^(?:llm|agent|tool)$/.test(kind)));

/** All that the packs say about code. */
export class CodeKnowledge {
  readonly packs: Packs | undefined;
  readonly sources: RowIndex<SourceRow>;
  readonly sinks: RowIndex<SinkRow>;
  readonly summaries: RowIndex<SummaryRow>;
  readonly sanitisers: RowIndex<SanitiserRow>;
  /** Whether some row names a package, and whether one that calls an LLM does. */
  readonly knows: (library: string) => boolean;
  readonly isLlmLibrary: (library: string) => boolean;

  constructor(packs?: Packs) {
    this.packs = packs;
    this.sources = sources(packs);
    this.sinks = sinks(packs);
    this.summaries = summaryRows(packs);
    this.sanitisers = sanitisers(packs);
    this.knows = librariesOf(
      [this.sources, this.sinks, this.summaries, this.sanitisers].flatMap(({ all }): CallRow[] => all),
    );
    this.isLlmLibrary = llmLibraries(packs);
  }

  llmRowsOf(library: string): SourceRow[] {
    return this.sources.all.filter((row) => row.kind === 'llm' && librariesOf([row])(library));
  }
}
