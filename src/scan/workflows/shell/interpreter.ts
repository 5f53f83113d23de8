import {
  type AndOr,
  type Case,
  type If,
  type ParsedScript,
  type PipelineNode,
  parse,
  type Redirection,
  type Statement,
} from 'unbash';
import { memoised } from '../../../core/collections.ts';
import { SUMMARY_PATH } from '../runner/contexts.ts';
import { locate } from '../runner/files.ts';
import type { ScriptRun } from '../runner/script-run.ts';
import type { Place } from '../syntax/place.ts';
import type { Flow, Variables } from '../values/flow.ts';
import {
  agreed,
  any,
  concat,
  EMPTY,
  HOLE,
  joinAll,
  literal,
  mapText,
  not,
  type Truth,
  unknown,
  type Value,
} from '../values/value.ts';
import { compoundTest, fitsPattern, proofIn, variableIn } from './conditions.ts';
import { type Machine, runSimpleCommand, type Streams } from './simple-command.ts';
import { expandArgument, expandParts, expandWord, placeholder, plainText } from './words.ts';

const MAX_DEPTH = 8;
const FOLDER = 'working folder';

const parseScript = memoised((source) => parse(source));

/** Follows a shell script along every branch that may be taken. */
export class Shell implements Machine {
  readonly run: ScriptRun;
  readonly flow: Flow;
  readonly inserted: Value[] = [];
  readonly functions = new Map<string, (streams: Streams) => Truth>();
  /** Where `exit`, `return`, and `break` or `continue` go on. */
  exits: Machine['exits'];
  returns: Machine['exits'];
  breaks: Variables[] = [];
  stopsOnError = true;
  status: Truth;
  #source = '';
  #depth = 0;

  constructor(run: ScriptRun, folder: string) {
    this.run = run;
    this.flow = run.flow;
    this.exits = run;
    this.returns = run;
    this.enter(folder);
  }

  variable(name: string): Value {
    return name === '?' && this.status !== undefined ? literal(this.status ? '0' : '1') : this.flow.get(name);
  }

  path(name: string): string {
    return locate(name, this.flow.get(FOLDER).options?.at(-1)?.toString());
  }

  enter(folder: string): void {
    this.flow.variables.set(FOLDER, literal(this.path(folder.includes(HOLE) ? '' : folder)));
  }

  sourceOf({ pos, end }: { pos: number; end: number }): string {
    return this.#source.slice(pos, end);
  }

  /** Stands in the script's text for a value. */
  insert(value: Value): string {
    return placeholder(this.inserted.push(value) - 1);
  }

  capture(script: ParsedScript | undefined): Value {
    const pieces: Value[] = [];
    const print = (piece: Value): number =>
      pieces.push(piece.text.endsWith('\n') ? mapText(piece, (text) => text.slice(0, -1)) : piece);
    this.status = this.#subshell(() => this.#list(script?.commands ?? [], { input: EMPTY, print }, true));
    // `lookup || echo none` prints one or the other.
    if (pieces.length > 1 && script && /\|\||\bif\b/.test(this.sourceOf(script))) return joinAll(pieces);
    return concat(pieces.flatMap((piece, at) => (at ? [literal('\n'), piece] : [piece])));
  }

  runText({ text, taints }: Value, streams: Streams, isNewShell: boolean): Truth {
    const source = text.includes(HOLE) ? text.replaceAll(HOLE, this.insert(unknown(taints))) : text;
    const work = (): Truth => this.#within(source, () => this.#list(parseScript(source).commands, streams, false));
    return isNewShell ? this.#subshell(work) : work();
  }

  start(command: Value | readonly Value[], input: Value): Value {
    const pieces: Value[] = [];
    const streams = { input, print: (piece: Value) => pieces.push(piece) };
    if (!('text' in command))
      this.runText(literal(command.map((word) => `"${this.insert(word)}"`).join(' ')), streams, true);
    // Whether a reply chooses the command is for the taint engine to say, which knows how it was quoted.
    else if (!command.text.startsWith(HOLE)) this.runText(command, streams, true);
    return concat(pieces);
  }

  #within(source: string, work: () => Truth): Truth {
    if (this.#depth >= MAX_DEPTH) return undefined;
    const outer = this.#source;
    this.#source = source;
    this.#depth++;
    const status = work();
    this.#depth--;
    this.#source = outer;
    return status;
  }

  /** Runs work that `exit` or `return` ends, and gives how it may end. */
  #until(jump: 'exits' | 'returns', work: () => Truth): Truth {
    const outer = this[jump];
    const own: Machine['exits'] = { passed: [], failed: [] };
    this[jump] = own;
    const last = work();
    this[jump] = outer;
    const endings = [...(this.flow.live ? [last] : []), ...own.passed.map(() => true), ...own.failed.map(() => false)];
    this.flow.resume([...own.passed, ...own.failed]);
    return agreed(endings);
  }

  #subshell(work: () => Truth): Truth {
    const [folder, stops] = [this.flow.get(FOLDER), this.stopsOnError];
    const status = this.#until('exits', work);
    this.flow.variables.set(FOLDER, folder);
    this.stopsOnError = stops;
    return status;
  }

  /** `isTested` says that a failure here does not end the script. */
  #list(statements: readonly Statement[], streams: Streams, isTested: boolean): Truth {
    let status: Truth = true;
    for (const { command } of statements) {
      if (!this.flow.live) break;
      status =
        command.type === 'AndOr' ? this.#andOr(command, streams, isTested) : this.#node(command, streams, isTested);
      this.status = status;
      const isPlain = command.type !== 'AndOr' && !(command.type === 'Pipeline' && command.prefixes.length > 0);
      if (status === false && isPlain && !isTested && this.stopsOnError) this.flow.leaveTo(this.exits.failed);
    }
    return status;
  }

  #andOr({ commands, operators }: AndOr, streams: Streams, isTested: boolean): Truth {
    let status = this.#node(commands[0] as PipelineNode, streams, true);
    for (const [at, operator] of operators.entries()) {
      const goesOnIf = operator === '&&';
      const outcomes: Truth[] = [];
      const next = (): void => {
        const outcome = this.#node(commands[at + 1] as PipelineNode, streams, isTested || at + 1 < operators.length);
        if (this.flow.live) outcomes.push(outcome);
      };
      const skip = (): number => outcomes.push(!goesOnIf);
      const proof = at ? undefined : proofIn(this.sourceOf(commands[0] as PipelineNode));
      this.flow.when(status, goesOnIf ? next : skip, goesOnIf ? skip : next, proof);
      status = agreed(outcomes);
    }
    return status;
  }

  #if({ clause, then, elif, else: otherwise }: Omit<If, 'type'>, streams: Streams, isTested: boolean): void {
    const [next, ...rest] = elif;
    this.flow.when(
      this.#list(clause.commands, streams, true),
      () => this.#list(then.commands, streams, isTested),
      () =>
        next
          ? this.#if({ ...next, elif: rest, else: otherwise }, streams, isTested)
          : this.#list(otherwise?.commands ?? [], streams, isTested),
      proofIn(this.sourceOf(clause)),
    );
  }

  #case({ word, items }: Case, streams: Streams, isTested: boolean): void {
    const [value, name] = [expandWord(word, this), variableIn(word.text)];
    const branches: (() => void)[] = [];
    let isSettled = false;
    for (const { pattern, body } of items) {
      const patterns = pattern.map((each) => expandWord(each, this));
      const fits: Truth = isSettled ? false : any(patterns.map((each) => fitsPattern(value, each)));
      if (fits === false) continue;
      isSettled =
        fits === true || (value.options?.every((option) => patterns.some(({ text }) => text === option)) ?? false);
      branches.push(() => {
        if (name && !patterns.some(({ text }) => /[*?[]/.test(text))) this.flow.variables.set(name, joinAll(patterns));
        this.#list(body.commands, streams, isTested);
      });
    }
    this.flow.either(isSettled ? branches : [...branches, () => {}]);
  }

  #loop(body: () => void): void {
    const outer = this.breaks;
    this.breaks = [];
    this.flow.when(undefined, body);
    this.flow.resume(this.breaks);
    this.breaks = outer;
  }

  redirect(redirects: readonly Redirection[], streams: Streams, place: Place): Streams {
    let { input, print, isLog } = streams;
    const { files } = this.run.step.job;
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        input = redirect.body.parts ? expandParts(redirect.body.parts, this) : plainText(redirect.body.text, this);
        continue;
      }
      const { operator, descriptor, target } = redirect;
      const name = target ? expandWord(target, this) : EMPTY;
      if (operator === '<<<' || (operator === '<' && target?.text.startsWith('<('))) input = name;
      else if (operator === '<') input = files.read(this.path(name.text));
      else if (!operator.endsWith('&') && !(descriptor && 'value' in descriptor && descriptor.value !== 1)) {
        const path = this.path(name.text);
        // A tainted value stays, since this branch may not be the one that is taken.
        if (!operator.endsWith('>>') && files.written.get(path)?.taints.length === 0) files.written.delete(path);
        print = (piece) => this.run.append(path, piece, place);
        isLog = path === SUMMARY_PATH;
      }
    }
    return { input, print, isLog };
  }

  #node(node: PipelineNode, streams: Streams, isTested: boolean): Truth {
    this.run.step.job.run.spend(10);
    if (!this.flow.live) return undefined;
    switch (node.type) {
      case 'Command':
        return runSimpleCommand(this, node, streams);
      case 'Pipeline': {
        let { input } = streams;
        for (const command of node.commands.slice(0, -1)) {
          const pieces: Value[] = [];
          this.#subshell(() => this.#node(command, { input, print: (piece) => pieces.push(piece) }, true));
          input = concat(pieces);
        }
        const last = node.commands.at(-1);
        const status = last && this.#node(last, { ...streams, input }, true);
        return node.prefixes.filter(({ type }) => type === 'Negation').reduce(not, status);
      }
      case 'Redirected':
        return this.#node(node.command, this.redirect(node.redirects, streams, this.run.place), isTested);
      case 'BraceGroup':
        return this.#list(node.body.commands, streams, isTested);
      case 'Subshell':
        return this.#subshell(() => this.#list(node.body.commands, streams, isTested));
      case 'TestCommand':
        return compoundTest(node.expression, this);
      case 'If':
        this.#if(node, streams, isTested);
        break;
      case 'Case':
        this.#case(node, streams, isTested);
        break;
      case 'For':
      case 'While':
      case 'ArithmeticFor':
        if (node.type === 'For')
          this.flow.variables.set(
            node.name.text,
            joinAll(node.wordlist?.flatMap((word) => expandArgument(word, this)) ?? [this.variable('@')]),
          );
        if (node.type === 'While') this.#list(node.clause.commands, streams, true);
        this.#loop(() => this.#list(node.body.commands, streams, isTested));
        break;
      case 'Function': {
        const [source, { body }] = [this.#source, node];
        if (body.type !== 'CompoundList')
          this.functions.set(node.name.text, (own) =>
            this.#until('returns', () => this.#within(source, () => this.#node(body, own, true))),
          );
      }
    }
    return undefined;
  }
}
