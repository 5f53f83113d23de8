import { appendTo } from '../../core/collections.ts';
import { fits, type SinkRow } from '../../knowledge/libraries/rows.ts';
import type { CallGraph } from '../calls/call-graph.ts';
import type { Constants } from '../calls/constants.ts';
import { Library } from '../calls/pointees.ts';
import { partsOf, select } from '../calls/selectors.ts';
import { argumentOf, dottedName, FIELDS, nameOf, type Value } from '../flow/graph.ts';
import { PAGE_PATH } from '../languages.ts';
import type { ArgumentLists } from './argv.ts';
import { GUESSED, SAFE_FOR, UNSURE, type Use } from './marks.ts';
import { CONTENT, ENCODED, type Path, SERIALISED } from './paths.ts';

/** One operand of a dangerous call or assignment. */
export interface Sink {
  site: Value;
  operand: Value;
  /** The field of the operand that matters. */
  fields: string[];
  /** `query` takes the text as a value, and `reply` sends it to a page. */
  use: Use | 'query' | 'reply';
  row: SinkRow;
  marks: number;
}

const IN_BROWSER = '\\buse(?:State|Effect)\\(|\\bdocument\\.';
const MAX_WORDS = 64;
const NONE: Sink[] = [];
/** Which argument of a wrapper is run is not known, but it is none with a name like these. */
const NO_CODE =
  /(?:id|name|lang|language|path|dir|cwd|timeout|session|params|parameters|values|bindings|args|options|database|db|env)$/i;
const isOn = (value: Value | undefined): boolean =>
  value !== undefined && (value.op !== 'constant' || Boolean(value.payload));

const hasFields = (path: Path | undefined, [first, ...rest]: string[]): boolean =>
  path?.key === SERIALISED
    ? hasFields(path.rest, [first as string, ...rest])
    : first === undefined || (path?.key === first && hasFields(path.rest, rest));

/** Whether text at this path of the operand is what the sink interprets. */
export function reaches({ fields, use, row }: Sink, path: Path): boolean {
  // A field that a row merely suspects must be seen to be set.
  if (row.assumed && fields.length > 0 && !hasFields(path, fields)) return false;
  if (use === 'query' || (fields.length === 0 && use === 'html' && path.key === '__html')) return true;
  const inside = fields.reduce((paths, field) => paths.flatMap((each) => each.read(field)), [path]);
  // A file that the LLM wrote is as good as its text to whatever runs it, and mail is sent encoded.
  return inside.some(
    (each) =>
      each.isDirect ||
      (each.key === ENCODED && use === 'send') ||
      (each.key === CONTENT && (use === 'program' || use === 'shell' || row.contained)),
  );
}

/** An argument's keyword and variable, also through a call such as `str(path)`. */
function namesOf(site: Value, operand: Value): string[] {
  const inner = operand.op === 'call' && operand.inputs.length === 2 ? operand.inputs[1] : undefined;
  const named = [operand, inner].filter((value) => value?.op !== 'constant' && value?.op !== 'join');
  return [site.keys?.[site.inputs.indexOf(operand)], ...named.map((value) => value?.text)].flatMap(
    (name) => name ?? [],
  );
}

/** Markup in a `textarea` is text, which is how pages decode entities. */
const isInertElement = ({ op, first }: Value): boolean =>
  op === 'store' &&
  first.op === 'call' &&
  nameOf(first.first) === 'createElement' &&
  argumentOf(first, 0)?.text === 'textarea';

/** The sinks of each call, by the rows of the packs. */
export class Sinks {
  readonly #graph: CallGraph;
  readonly #constants: Constants;
  readonly #argv: ArgumentLists;
  readonly #known = new Map<Value, Sink[]>();
  readonly #options: SinkRow[];
  readonly #properties = new Map<string, SinkRow[]>();

  constructor(graph: CallGraph, constants: Constants, argv: ArgumentLists) {
    this.#graph = graph;
    this.#constants = constants;
    this.#argv = argv;
    this.#options = graph.knowledge.sinks.all.filter(({ after }) => after);
    for (const row of graph.knowledge.sinks.all)
      for (const name of row.sets ?? []) appendTo(this.#properties, name, row);
  }

  at(site: Value): Sink[] {
    let sinks = this.#known.get(site);
    if (!sinks) {
      if (site.op !== 'call' && site.op !== 'store' && site.op !== 'record' && site.op !== 'list') return NONE;
      sinks =
        site.op === 'call' ? this.#ofCall(site) : site.op === 'list' ? this.#ofWords(site) : this.#ofAssignment(site);
      this.#known.set(site, sinks.length > 0 ? sinks : NONE);
    }
    return sinks;
  }

  /** The address of a request. */
  addressOf(call: Value): Value | undefined {
    return this.at(call).find(({ use, row }) => use === 'fetch' && !row.assumed)?.operand;
  }

  add(sink: Sink): void {
    this.#known.set(sink.site, [...this.at(sink.site), sink]);
  }

  /** The paths, addresses, options and shell lines in a list of a program's arguments. */
  #ofWords(list: Value): Sink[] {
    const start = list.uses.find((use) => use.op === 'call' && this.at(use).some(({ row }) => row.kind === 'process'));
    if (list.inputs.length > MAX_WORDS || (!start && list.inputs[0]?.op !== 'constant')) return NONE;
    return list.inputs.flatMap((operand, index) => {
      if (operand.op === 'constant') return [];
      const sink = (row: SinkRow, marks: number): Sink => ({
        site: start ?? list,
        operand,
        fields: [],
        use: row.kind as Use,
        row,
        marks,
      });
      if (this.#argv.isShellLine(list, index)) return sink({ kind: 'shell' }, 0);
      const role = start && this.#argv.roleInList(list, index);
      const options = this.#options.filter(({ after = '' }) => this.#argv.couldBeOption(list, index, after));
      const roles: SinkRow[] = !role
        ? []
        : [role === 'fetch' || role === 'sql' ? { kind: role } : { kind: 'file', access: role }];
      return [...roles.map((row) => sink(row, 0)), ...options.map((row) => sink(row, UNSURE))];
    });
  }

  #ofAssignment(site: Value): Sink[] {
    if (isInertElement(site)) return NONE;
    const isProps =
      site.op === 'record' &&
      site.uses.some(
        (use) => use.form === 'markup' || (use.op === 'call' && dottedName(use.first) === 'Object.assign'),
      );
    const assigned = site.op === 'store' ? [undefined, site.text] : isProps ? (site.keys ?? []) : [];
    return assigned.flatMap((name, index) => {
      const operand = site.inputs[index] as Value;
      const rows = (name && this.#properties.get(name)) || [];
      return rows
        .filter(
          ({ language, without, beside, named }) =>
            (!named || (site.op === 'store' && fits(named, site.first.text ?? ''))) &&
            (language ?? site.module.language) === site.module.language &&
            !site.keys?.includes(without ?? '') &&
            (!beside || this.#graph.isBeside(beside, site)),
        )
        .map((row) => ({ site, operand, fields: [], use: row.kind as Use, row, marks: row.assumed ? GUESSED : 0 }));
    });
  }

  /** An option of the call, at its top or one level down, or a package that the file imports. */
  #has(call: Value, setting: string): boolean {
    const constants = this.#constants;
    const [name = '', text] = setting.split('=');
    const options = call.inputs.slice(1).flatMap((input) => constants.literals(input).flatMap(({ inputs }) => inputs));
    const [own, inner] = [constants.option(call, name), options.flatMap((option) => constants.fieldsOf(option, name))];
    if (text) return [own, ...inner].some((value) => constants.of(value).some((each) => each.includes(text)));
    return isOn(own) || inner.length > 0 || call.module.externals.some(({ payload }) => payload === name);
  }

  /** Whether a call goes into a package, and no row says what it gives. */
  #isUnexplained(call: Value): boolean {
    const graph = this.#graph;
    const { sources, sanitisers } = graph.knowledge;
    return (
      graph.pointsTo.of(call.first).some((each) => each instanceof Library && each.library !== 'global') &&
      graph.callees(call).length + graph.summariesOf(call).filter(({ does }) => does !== 'looks-up').length === 0 &&
      graph.rows(sources, call).length +
        graph.rows(sanitisers, call).filter(({ does }) => does !== 'validates').length ===
        0
    );
  }

  /** A browser's request does not reach a server's network. */
  #doubtAt(site: Value, use: Sink['use']): number {
    return use === 'fetch' && PAGE_PATH.test(site.module.file.path) && this.#graph.isBeside(IN_BROWSER, site)
      ? UNSURE
      : 0;
  }

  #suits({ when }: SinkRow, operand: Value): boolean {
    return !when || this.#constants.of(operand).some((text) => fits(when, text, 'i'));
  }

  #ofCall(site: Value): Sink[] {
    const graph = this.#graph;
    // A tagged template hands its values over apart from its text.
    if (site.form === 'tagged' || site.form === 'decorator') return NONE;
    const isOwn = graph.isOwn(site);
    const rows = graph.rows(graph.knowledge.sinks, site);
    const isGuessed = rows.some(({ fallback }) => fallback) && this.#isUnexplained(site);
    const found = rows.filter(({ fallback }) => isGuessed || !fallback);
    const named = isOwn ? graph.rows(graph.knowledge.sinks, site, true).filter(({ wrapper }) => wrapper) : [];
    const sinks = [...found, ...named].flatMap((row): Sink[] => {
      if ((row.with && !this.#has(site, row.with)) || (row.without && this.#has(site, row.without))) return [];
      if (row.kind === 'process') return this.#ofProcess(site, row);
      const use = row.kind;
      const selectors = row.arguments ?? [0];
      const options = argumentOf(site, FIELDS);
      // `get(**options)` takes the argument by its keyword.
      if (options && !row.assumed && site.inputs.length === 2)
        return selectors.flatMap((key) =>
          typeof key === 'string' && /^[a-z_]+$/.test(key) && key !== 'receiver'
            ? [{ site, operand: options, fields: [key], use, row, marks: 0 }]
            : [],
        );
      // The keys of such options say what they are, as keywords would.
      const keys = row.given ? this.#constants.literals(options).flatMap((each) => each.keys ?? []) : [];
      const key = keys.find((each) => each !== undefined && fits(row.given as string, each));
      if (options && key) return [{ site, operand: options, fields: [key], use, row, marks: GUESSED }];
      return selectors.flatMap((selector) => {
        const [argument, fields] = partsOf(selector);
        return select(site, [argument])
          .filter((operand) => this.#suits(row, operand))
          .filter(
            (operand) =>
              !row.given || fields.length > 0 || namesOf(site, operand).some((name) => fits(row.given as string, name)),
          )
          .filter(({ text = '', op }) => !row.wrapper || op === 'join' || fields.length > 0 || !NO_CODE.test(text))
          .map(
            (operand): Sink => ({
              site,
              operand,
              fields,
              use,
              row,
              marks: row.assumed || isOwn ? GUESSED : this.#doubtAt(site, use),
            }),
          );
      });
    });
    const vagueness = ({ row }: Sink): number => (row.fallback ? 2 : Number(row.wrapper === true));
    const least = Math.min(...sinks.map(vagueness));
    return sinks.filter((sink) => vagueness(sink) === least);
  }

  #ofProcess(site: Value, row: SinkRow): Sink[] {
    const options = site.inputs.length === 2 ? argumentOf(site, FIELDS) : undefined;
    const command = argumentOf(site, 0) ?? argumentOf(site, 'args') ?? options;
    if (!command || !this.#suits(row, command)) return [];
    const sink = (operand: Value, use: Use): Sink => ({
      site,
      operand,
      fields: options ? ['args'] : [],
      use,
      row,
      marks: 0,
    });
    const rest = site.inputs
      .slice(2)
      .filter(
        (input, index) => !/^\w/.test(site.keys?.[index + 2] ?? '') && input.op !== 'record' && input.op !== 'function',
      );
    const own = this.#constants.option(site, 'shell');
    if (isOn(own)) return [command, ...rest].map((operand) => sink(operand, 'shell'));
    const isAskedFor =
      !own && site.inputs.slice(2).some((input) => this.#constants.optionFromAfar(input, 'shell').some(isOn));
    // Which of a helper's callers asks for a shell is not followed.
    const marks = this.#graph.callers(site.fn).length > 1 ? UNSURE : 0;
    const inShell = isAskedFor ? [command, ...rest].map((operand) => ({ ...sink(operand, 'shell'), marks })) : [];
    const programs = this.#argv.programs(command);
    const isOperand = (operand: Value, index: number): boolean => {
      const before = rest.slice(0, index).flatMap((word) => this.#argv.programs(word).slice(0, 1));
      const isList = operand.op === 'list' || this.#constants.literals(operand).length > 0;
      const isMany = site.module.language === 'script' || site.keys?.[site.inputs.indexOf(operand)] !== undefined;
      return programs.some(
        (program) =>
          (isList && program === 'x') || this.#argv.after([program, ...before], { many: isMany }) !== SAFE_FOR.program,
      );
    };
    const words = this.#constants.literals(command)[0]?.inputs ?? [command];
    const readsCode =
      words.length <= 2 &&
      this.#argv
        .programs(words[0] ?? command)
        .some((program) => /(?:^|\/)(?:(?:ba|z)?sh|python[\d.]*|node)$/.test(program));
    const input =
      readsCode && (words.length === 1 || /^-/.test(words[1]?.text ?? '')) ? argumentOf(site, 'input') : undefined;
    return [
      ...inShell,
      sink(command, 'program'),
      ...rest.filter(isOperand).map((operand) => sink(operand, 'program')),
      ...(input ? [sink(input, 'code')] : []),
    ];
  }
}
