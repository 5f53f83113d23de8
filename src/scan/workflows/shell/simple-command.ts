import type { Assignment, Command as CommandNode, Redirection } from 'unbash';
import { Arguments } from '../runner/arguments.ts';
import type { Command } from '../runner/command.ts';
import { runsAsCode } from '../runner/outlets.ts';
import type { ScriptRun } from '../runner/script-run.ts';
import type { Place } from '../syntax/place.ts';
import type { Flow, Variables } from '../values/flow.ts';
import { isReply } from '../values/taint.ts';
import {
  concat,
  EMPTY,
  HOLE,
  listOf,
  literal,
  type Truth,
  taintsOf,
  UNKNOWN,
  unknown,
  type Value,
} from '../values/value.ts';
import { plainTest } from './conditions.ts';
import { unwrapLaunchers } from './launchers.ts';
import { runProgram } from './programs.ts';
import { spaced, TEXT_TOOLS } from './text-tools.ts';
import { type Expander, expandArgument, expandWord } from './words.ts';

export interface Streams {
  input: Value;
  print(text: Value): void;
  /** What is printed is only shown to people. */
  isLog?: boolean;
}

/** What a simple command needs from the shell. */
export interface Machine extends Expander {
  run: ScriptRun;
  flow: Flow;
  functions: Map<string, (streams: Streams) => Truth>;
  exits: { passed: Variables[]; failed: Variables[] };
  returns: Machine['exits'];
  breaks: Variables[];
  stopsOnError: boolean;
  status: Truth;
  path(name: string): string;
  enter(folder: string): void;
  sourceOf(node: { pos: number; end: number }): string;
  redirect(redirects: readonly Redirection[], streams: Streams, place: Place): Streams;
  start(command: Value | readonly Value[], input: Value): Value;
  runText(script: Value, streams: Streams, isNewShell: boolean): Truth;
}

const EXPORTED = 'exported ';

const isPlain = (name: string): boolean =>
  name !== 'env' && (TEXT_TOOLS.has(name) || /^(?:\[|exit|set|cd|gh|git|curl)$/.test(name));

function assignedValue(shell: Machine, { name, value, append }: Assignment): Value {
  const before = append ? shell.variable(name) : EMPTY;
  if (value.type === 'Word') return concat([before, expandWord(value, shell)]);
  return listOf([...(before.items ?? []), ...value.elements.flatMap((word) => expandArgument(word, shell))]);
}

/** Runs work with its own `$1`, `$@` and leading assignments. */
function withArguments(shell: Machine, args: readonly Value[], own: Variables, work: () => Truth): Truth {
  const all = listOf(args);
  const set = new Map([
    ...own,
    ['@', all],
    ['*', all],
    ...args.slice(0, 9).map((arg, at) => [`${at + 1}`, arg] as const),
  ]);
  const before = [...set.keys()].map((name) => [name, shell.variable(name)] as const);
  for (const [name, value] of set) shell.flow.variables.set(name, value);
  const status = work();
  for (const [name, value] of before) shell.flow.variables.set(name, value);
  return status;
}

/** Gives `null` when the name is not a builtin's. */
function runBuiltin(
  shell: Machine,
  name: string,
  args: readonly Value[],
  streams: Streams,
  place: Place,
): Truth | null {
  const { flow, run } = shell;
  const first = args[0]?.text ?? '';
  switch (name) {
    case 'exit':
    case 'return': {
      const ends = name === 'exit' ? shell.exits : shell.returns;
      flow.leaveTo(args[0]?.options?.every((code) => Number(code) > 0) ? ends.failed : ends.passed);
      return undefined;
    }
    case 'break':
    case 'continue':
      flow.leaveTo(shell.breaks);
      return true;
    case 'true':
    case ':':
    case 'false':
      return name !== 'false';
    case '[':
    case 'test':
      return plainTest(name === '[' ? args.slice(0, -1) : args);
    case 'set':
      if (/^[+-]\w*e/.test(first)) shell.stopsOnError = first.startsWith('-');
      return true;
    case 'cd':
    case 'pushd':
      shell.enter(first);
      return true;
    case 'unset':
      for (const { text } of args) flow.variables.set(text, EMPTY);
      return true;
    case 'read':
    case 'mapfile':
    case 'readarray':
      for (const { text } of args)
        if (/^\w+$/.test(text))
          flow.variables.set(text, { text: streams.input.text || HOLE, taints: streams.input.taints });
      return undefined;
    case 'eval':
    case 'iex':
    case 'Invoke-Expression':
      runsAsCode(
        run.step,
        taintsOf([...args, ...(name === 'eval' ? [] : [streams.input])]),
        place,
        `the \`${name}\` command`,
      );
      return shell.runText(spaced(args), streams, false);
    case 'source':
    case '.': {
      const { files } = run.step.job;
      const script = files.read(shell.path(first));
      runsAsCode(run.step, taintsOf([files.code(shell.path(first)), ...args.slice(0, 1)]), place, 'a sourced file');
      return script.options ? shell.runText(script, streams, false) : undefined;
    }
    default:
      return null;
  }
}

function environmentOf({ run, flow }: Machine, own: Variables): ReadonlyMap<string, Value> {
  const { env } = run.step;
  const changed: [string, Value][] = [];
  flow.variables.forEach((value, name) => {
    if (env.has(name) || flow.variables.has(EXPORTED + name)) changed.push([name, value]);
  });
  return changed.length + own.size === 0 ? env : new Map([...env, ...changed, ...own]);
}

const PLAIN_ECHO = /^echo (?:[^<>`$]|\$(?!\())*(>> *"?\$\{?GITHUB_STEP_SUMMARY\}?"?)?$/;
const VARIABLE = /(?<=\$\{?)[\w@*]+/g;

/** Half of all commands only print to the log. That matters just for a reply, so their words need no expanding. */
function onlyLogs(shell: Machine, source: string, { isLog }: Streams): boolean {
  const echo = PLAIN_ECHO.exec(source);
  if (!echo || !(isLog || echo[1]) || shell.functions.has('echo') || source.includes('::set-')) return false;
  const holdsReply = ({ taints }: Value): boolean => taints.some(isReply);
  return !shell.inserted.some(holdsReply) && !source.match(VARIABLE)?.some((name) => holdsReply(shell.variable(name)));
}

export function runSimpleCommand(shell: Machine, node: CommandNode, outer: Streams): Truth {
  const source = shell.sourceOf(node);
  if (onlyLogs(shell, source, outer)) return true;
  const { run, flow } = shell;
  const { step } = run;
  const own: Variables = new Map();
  if (!node.name) shell.status = true;
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue;
    const value = assignedValue(shell, item);
    (node.name ? own : flow.variables).set(item.name, value);
  }
  const place = run.place.at(/^[^\n\uE010]{1,60}/.exec(source)?.[0].trimEnd() ?? '');
  const streams = node.redirects.length > 0 ? shell.redirect(node.redirects, outer, place) : outer;
  if (!node.name) {
    if (streams.input !== outer.input) streams.print(streams.input);
    return shell.status;
  }
  if (/^(?:export|declare|local|readonly|typeset)$/.test(node.name.text)) {
    for (const item of node.args) {
      const value = item.type === 'Assignment' ? assignedValue(shell, item) : shell.variable(item.text);
      const name = item.type === 'Assignment' ? item.name : item.text;
      flow.variables.set(name, value);
      if (node.name.text === 'export') flow.variables.set(EXPORTED + name, EMPTY);
    }
    return true;
  }
  const written = expandArgument(node.name, shell).slice();
  for (const item of node.args) {
    if (item.type !== 'Word') written.push(concat([literal(`${item.name}=`), assignedValue(shell, item)]));
    else for (const word of expandArgument(item, shell)) written.push(word);
  }
  const words = isPlain(written[0]?.text ?? '') ? written : unwrapLaunchers(written, own, streams.input, step.packs);
  const name = words[0] ?? UNKNOWN;
  const args = words.slice(1);
  runsAsCode(step, name.taints, place, 'a command that the reply names');
  const defined = shell.functions.get(name.text);
  if (defined) return withArguments(shell, args, own, () => defined(streams));
  const status = runBuiltin(shell, name.text, args, streams, place);
  if (status !== null) return status;
  const path = (file: Value | string): string => shell.path(typeof file === 'string' ? file : file.text);
  const command: Command = {
    step,
    run,
    place,
    program: name.text.slice(name.text.lastIndexOf('/') + 1),
    source,
    args: new Arguments(args),
    input: streams.input,
    env: () => environmentOf(shell, own),
    path,
    read: (file) =>
      typeof file !== 'string' && file.text === HOLE && file.taints.length > 0
        ? unknown(file.taints)
        : step.job.files.read(path(file)),
    write: (file, content) => run.append(path(file), content, place),
    print: streams.print,
    start: (started, input) => shell.start(started, input),
    runScript: (script, words, file = UNKNOWN) =>
      withArguments(shell, words, new Map([...own, ['0', file], ['BASH_SOURCE', listOf([file])]]), () =>
        shell.runText(script, streams, true),
      ),
  };
  return runProgram(command, name.text);
}
