import { argumentOf, type Fn, type Value as Node, nameOf, receiverOf } from '../../../code/flow/graph.ts';
import { startParser } from '../../../code/syntax/parser.ts';
import { remembered } from '../../../core/collections.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { PERMISSION_OF_STRANGER } from '../events/stranger.ts';
import { OUTPUT_PATH } from '../runner/contexts.ts';
import { callLlm, holdsLlmKey } from '../runner/llm.ts';
import { publishes, runsAsCode } from '../runner/outlets.ts';
import { EXPORT, OUTPUT, SETS_OUTPUTS } from '../runner/script-run.ts';
import type { Repository } from '../syntax/repository.ts';
import type { Workflow } from '../syntax/workflow.ts';
import { isText, union } from '../values/taint.ts';
import type { Truth, Value } from '../values/value.ts';
import {
  all,
  concat,
  EMPTY,
  HOLE,
  joinAll,
  literal,
  mapText,
  taintsOf,
  UNKNOWN,
  unknown,
  withoutSecrets,
} from '../values/value.ts';
import type { Frame } from './evaluate.ts';
import { Evaluator, newFrame } from './evaluate.ts';
import { ScriptFiles } from './files.ts';
import { Flows } from './flows.ts';
import { callGitHub, contextOf } from './github.ts';
import { toolsOfCall } from './llm-tools.ts';
import type { Role } from './names.ts';
import { addsGraphNode, callerOf, roleOf, written } from './names.ts';
import { sendRequest } from './requests.ts';
import type { Follow, Script } from './script.ts';
import { PASTED, SCRIPT_FUNCTION } from './script.ts';

const MAX_DEPTH = 12;
const MAX_VISITS = 30;
/** A line that is reached for the first time is followed this deep, however often its helpers have run. */
const HELPER_DEPTH = 3;
/** Values worked out for one script. An application that needs more is judged as a program that cannot be read. */
const MAX_WORK = 100_000;

class TooLarge extends Error {}
/** Does what a script's calls do to its step, in the order in which they run. */
class Follower {
  readonly #script: Script;
  readonly #flows: Flows;
  readonly #values: Evaluator;
  readonly #visits = new Map<Fn, number>();
  readonly #met = new Set<Node>();
  /** Calls that run code. In a loop, they may run what a later line is told. */
  readonly #checks = new Map<Node, () => void>();
  readonly #running = new Set<Fn>();
  readonly #files: ScriptFiles;
  readonly #asked = new Map<string, Value>();
  #hasMetLlm = false;

  #hasEnded = false;
  fails = false;

  constructor(script: Script, flows: Flows) {
    this.#script = script;
    this.#flows = flows;
    let work = 0;
    const spend = (): void => {
      if (++work > MAX_WORK) throw new TooLarge();
    };
    this.#values = new Evaluator(flows, (node, frame) => this.#input(node, frame), spend);
    this.#files = new ScriptFiles(script, this.#values);
  }

  /** Gives what a `github-script` returns. */
  run(): Value {
    const { entry } = this.#flows;
    const main = entry.functions.find(({ name }) => name === SCRIPT_FUNCTION) ?? entry.top;
    const frame = newFrame();
    this.#visit(main, frame, true);
    // A framework or a table of commands may call a function where no call is seen.
    const isMissed = !this.#hasMetLlm && !this.fails && holdsLlmKey(this.#script.env());
    for (const fn of isMissed ? this.#flows.unreached() : []) this.#visit(fn, frame, undefined);
    for (const check of this.#checks.values()) check();
    // An output that is set in a way that was not seen must not look unset, which would pass for a gate.
    const setsOutputs = this.#flows.program.graph.modules.some(({ file }) => SETS_OUTPUTS.test(file.text));
    if (setsOutputs && !this.#files.hasMetOutput)
      this.#script.write(OUTPUT_PATH, unknown(union(this.#script.given, taintsOf(this.#values.answers.values()))));
    const exits = main.exits.filter(({ conditions }) => this.#values.reaches(conditions, frame) !== false);
    this.fails ||= main !== entry.top && exits.length === 0;
    return joinAll(exits.map(({ first }) => this.#values.of(first, frame)));
  }

  #input(node: Node, frame: Frame): Value | undefined {
    const { pasted, variable, args, input, step } = this.#script;
    const { op, text = '' } = node;
    if ((op === 'constant' || op === 'global') && PASTED.test(text))
      return concat(
        text.split(PASTED).flatMap((part, at) => (at % 2 ? (pasted[+part] ?? UNKNOWN) : part ? literal(part) : [])),
      );
    if (text === 'context' && (op === 'global' || op === 'import' || /github\.context$/.test(written(node))))
      return op === 'import' && node.payload !== '@actions/github' ? undefined : contextOf(step);
    const caller = callerOf(this.#flows.program, node);
    // The nodes of a LangGraph share one state, which holds the graph's input and all that was answered so far.
    if (caller && addsGraphNode(caller)) return unknown(union(this.#script.given, this.#files.replies));
    if (caller) return this.#values.answers.get(caller);
    if (op === 'load' || op === 'import') {
      if (text === 'environ' || (text === 'env' && /^(?:process|Bun)\.env$/.test(written(node))))
        return { ...UNKNOWN, present: true, field: variable };
      if (text === 'executable' || text === 'execPath') return literal(text === 'execPath' ? 'node' : 'python');
      if (text === 'argv' || text === 'stdin')
        return { text: HOLE, taints: taintsOf(text === 'argv' ? args : [input]) };
    }
    if (op !== 'call') return undefined;
    const first = (): Value => this.#values.of(argumentOf(node, 0), frame);
    switch (roleOf(this.#flows.program, node)) {
      case 'arguments':
        return unknown(taintsOf([...args, input]));
      case 'variable': {
        const value = joinAll(
          (first().options ?? []).map((name) =>
            nameOf(node.first) === 'getInput' ? step.input(String(name)) : variable(String(name)),
          ),
        );
        const usual = value === UNKNOWN ? this.#values.of(node.inputs[2], frame).text : '';
        return !first().options ? UNKNOWN : usual ? { text: usual, taints: [] } : value;
      }
      case 'open':
      case 'read':
        return this.#files.open(node, frame);
      default:
        return undefined;
    }
  }

  #visit(fn: Fn, frame: Frame, isCertain: Truth, spare = 0): void {
    const visits = this.#visits.get(fn) ?? 0;
    if ((visits >= MAX_VISITS && spare <= 0) || this.#running.has(fn) || this.#running.size >= MAX_DEPTH) return;
    this.#visits.set(fn, visits + 1);
    this.#running.add(fn);
    const { program } = this.#flows;
    for (const call of fn.calls) {
      if (this.#hasEnded) break;
      const role = roleOf(program, call);
      const edges = role ? [] : program.graph.callees(call);
      const given = edges.length > 0 ? [] : call.inputs.slice(1).flatMap((input) => program.graph.functionsIn(input));
      // What a named program does with its arguments is for the shell reader to say.
      const [name] = role === 'process' ? (this.#values.of(call.inputs[1], frame).items ?? []) : [];
      const origins = this.#flows.runBy(call, name?.options ? ['code', 'shell'] : ['code', 'shell', 'program']);
      if (!role && edges.length + given.length + origins.length === 0) continue;
      this.#hasMetLlm ||= role === 'llm';
      this.#files.hasMetOutput ||= nameOf(call.first) === 'setOutput';
      const reached = all([isCertain, this.#values.reaches(call.conditions, frame)]);
      if (reached === false) continue;
      const { step, place, run } = this.#script;
      const check = (): void =>
        runsAsCode(
          step,
          this.#values.taintsFrom(origins),
          place,
          `the call to \`${nameOf(call.first)}\`${this.#lineOf(call)}`,
        );
      if (origins.length > 0) {
        check();
        this.#checks.set(call, check);
      }
      if (role) run.flow.when(reached, () => this.#perform(role, call, frame, reached));
      const left = this.#met.has(call) ? spare - 1 : HELPER_DEPTH;
      this.#met.add(call);
      for (const edge of edges)
        this.#visit(edge.fn, newFrame(edge, frame), edges.length > 1 || edge.isGuess ? undefined : reached, left);
      for (const callback of given) this.#visit(callback, frame, undefined);
    }
    this.#running.delete(fn);
  }

  #lineOf({ module, at }: Node): string {
    return module === this.#flows.entry && !this.#script.file
      ? ''
      : ` at ${module.file.path}:${module.file.span(at).line}`;
  }

  #perform(role: Role, call: Node, frame: Frame, reached: Truth): void {
    const { step, place, run, print, start } = this.#script;
    const { constants } = this.#flows.program;
    const name = nameOf(call.first);
    const args = this.#values.inputsOf(call, frame, 1);
    const [first = EMPTY, second = EMPTY] = args;
    const option = (key: string): Value | undefined => {
      const node = constants.option(call, key);
      return node && this.#values.of(node, frame);
    };
    const answer = (value: Value): void => this.#values.answer(call, frame, value);
    if (role === 'llm') answer(this.#askLlm(call, args));
    else if (role === 'write' || role === 'print') this.#files.write(call, frame, args, role === 'print');
    else if (role === 'move') this.#files.save(second, this.#script.read(first));
    else if (role === 'template') answer(start(concat(args), EMPTY));
    else if (role === 'git')
      start(
        [literal('git'), literal(name), ...args.flatMap((arg) => arg.items ?? (name === 'commit' ? [] : arg))],
        EMPTY,
      );
    else if (role === 'octokit') {
      const paged = name.includes('paginate') && call.inputs[1] ? written(call.inputs[1]) || undefined : undefined;
      const route = `${paged ?? written(call.first)} ${/request|graphql|paginate/.test(name) ? first.text : ''}`;
      answer(callGitHub(step, route, { text: args.map(({ text }) => text).join(' '), taints: taintsOf(args) }, place));
    } else if (role === 'process' || role === 'exec') {
      const words = first.items ?? (second.items ? [first, ...second.items] : undefined);
      const printed = start(
        words ?? first,
        option('input') ?? (/^(?:spawn|Popen)$/.test(name) ? unknown(this.#script.given) : EMPTY),
      );
      print(printed);
      answer({
        ...printed,
        options: printed === PERMISSION_OF_STRANGER ? printed.options : undefined,
        field: (key) => (/^(?:stdout|output)$/.test(key) ? printed : unknown(key === 'stderr' ? printed.taints : [])),
      });
    } else if (role === 'request') {
      answer(sendRequest(this.#script, this.#flows.program, call, args, (node) => this.#values.of(node, frame)));
    } else if (name === 'setOutput' || name === 'exportVariable') {
      run.flow.variables.set(
        (name === 'setOutput' ? OUTPUT : EXPORT) + (first.options ? first.text : '*'),
        mapText(second, String),
      );
    } else if (reached && (role === 'exit' || name === 'setFailed')) {
      this.fails ||= role !== 'exit' || (first.options?.every((code) => !!code) ?? false);
      this.#hasEnded = role === 'exit';
    }
  }

  #askLlm(call: Node, args: Value[]): Value {
    const { step, place, site, env } = this.#script;
    const { program, toolArguments } = this.#flows;
    const { isAgent, grants } = toolsOfCall(program, call, this.#script, (node) => this.#values.of(node, newFrame()));
    const object = receiverOf(call);
    // An agent is made in one call and given its task in another, so all that the step has may reach it.
    const given = isAgent
      ? [...env().values(), ...this.#script.args]
      : [...args, unknown(object ? this.#values.taintsFrom(this.#flows.originsOf(object)) : [])];
    const found = withoutSecrets(taintsOf(given));
    const taints = found.some(isText) ? found : union(found, this.#script.given);
    const prompt = [{ text: args.map(({ text }) => text).join(' '), taints }];
    // A line that is reached again with nothing but the script's own replies added is the same call.
    const outside = taints.filter((taint) => !this.#files.replies.includes(taint)).map(({ key }) => key);
    const key = JSON.stringify([call.id, outside, grants.length > 0 && prompt[0]?.text]);
    const reply = remembered(this.#asked, key, () =>
      callLlm(step, {
        agent: 'model',
        place,
        site,
        prompt,
        grants,
        env: env(),
        readsThread: isAgent,
        isUnseen: isAgent && grants.some(({ isUnknown }) => isUnknown),
      }),
    );
    publishes(step, reply.taints, place);
    this.#files.replies = union(this.#files.replies, reply.taints);
    for (const node of toolArguments) this.#values.answer(node, newFrame(), reply);
    for (const { fn } of program.tools) this.#visit(fn, newFrame(), undefined);
    return reply;
  }
}

/** By workflow, so that none depends on which others were read before it. */
const givenUp = new WeakMap<Workflow, Set<Flows>>();
/** By path, then by text. */
const solved = new WeakMap<Repository, Map<string, Map<string, Flows>>>();

export async function startEngine(): Promise<Follow> {
  const parse = await startParser();
  return (script) => {
    const { step, file, text, language, folder } = script;
    const repository = file?.repository ?? step.job.run.repository;
    const path = file?.path ?? `${folder}${folder && '/'}step.${language === 'python' ? 'py' : 'js'}`;
    const known = remembered(solved, repository, () => new Map());
    const flows = remembered(
      remembered(known, path, () => new Map()),
      text,
      () => new Flows(repository, new SourceFile(path, text), language, parse),
    );
    const { sources, llmCalls, unreadAgents } = flows.program;
    const follower = new Follower(script, flows);
    const tooLarge = givenUp.get(step.job.run.workflow) ?? new Set();
    givenUp.set(step.job.run.workflow, tooLarge);
    let result: Value | undefined;
    try {
      result = tooLarge.has(flows) ? undefined : follower.run();
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
      tooLarge.add(flows);
    }
    return {
      result: result ?? UNKNOWN,
      fails: follower.fails,
      isBroken: !result || sources.broken.has(flows.entry) || flows.isPartial,
      texts: sources.modules.map((module) => module.file.text),
      hasLlm: !!result && llmCalls.size + unreadAgents.length > 0,
    };
  };
}
