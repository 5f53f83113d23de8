import { argumentOf, type Value as Node, nameOf, receiverOf } from '../../../code/flow/graph.ts';
import { OUTPUT_PATH } from '../runner/contexts.ts';
import { isReply, type Taint, union } from '../values/taint.ts';
import { concat, EMPTY, HOLE, literal, unknown, type Value, withoutSecrets } from '../values/value.ts';
import type { Evaluator, Frame } from './evaluate.ts';
import { written } from './names.ts';
import type { Script } from './script.ts';

/** What a script's calls read from the job's disk and write to it. */
export class ScriptFiles {
  /** What its LLM calls have answered so far. */
  replies: readonly Taint[] = [];
  hasMetOutput = false;
  readonly #script: Script;
  readonly #values: Evaluator;
  readonly #writers = new WeakSet<Value>();

  constructor(script: Script, values: Evaluator) {
    this.#script = script;
    this.#values = values;
  }

  /** The file that a call names: the object of a method of `pathlib`, else its first argument. */
  #pathOf(call: Node, frame: Frame): Value {
    const name = written(call.first);
    if (/Temporary|fdopen/.test(name)) return literal('/tmp/made');
    const isOnPath = /_(?:text|bytes)$|(?<!^io|^codecs|^fs|^os)\.open$/.test(name);
    return this.#values.of(isOnPath ? receiverOf(call) : argumentOf(call, 0), frame);
  }

  /** The content of a file that is opened for reading. One that is opened for writing stands for its path. */
  open(call: Node, frame: Frame): Value {
    const [path, name] = [this.#pathOf(call, frame), nameOf(call.first)];
    const isMode = ({ op, text = '' }: Node): boolean => op === 'constant' && /^[wax]b?\+?$/.test(text);
    if (!/Write|Temporary/.test(name) && !(name.endsWith('open') && call.inputs.slice(1).some(isMode)))
      return /^(?:0|\/dev\/stdin)$/.test(path.text) ? this.#script.input : this.#script.read(path);
    const writer = { ...path, present: true };
    this.#writers.add(writer);
    return writer;
  }

  write(call: Node, frame: Frame, args: Value[], isPrint: boolean): void {
    const name = nameOf(call.first);
    const [first = EMPTY, second = EMPTY] = args;
    if (/File|Json/.test(name) || written(call.first) === 'Bun.write') this.save(first, second);
    else if (/_(?:text|bytes)$/.test(name)) this.save(this.#pathOf(call, frame), first);
    else {
      const target = [...args, this.#values.of(receiverOf(call), frame)].find((value) => this.#writers.has(value));
      const content = concat([...args.filter((value) => value !== target), name === 'print' ? literal('\n') : EMPTY]);
      if (target) this.save(target, content);
      else if (isPrint || /stdout/.test(written(call.first))) this.#script.print(content);
    }
  }

  save(path: Value, content: Value): void {
    const { write, step } = this.#script;
    this.hasMetOutput ||= path.text.includes(OUTPUT_PATH);
    // Where neither the name nor the content can be traced, the flow from the LLM has probably been lost.
    const isLost =
      path.text.endsWith(HOLE) && content.text === HOLE && path.taints.length + content.taints.length === 0;
    const chooser = isLost ? this.replies : path.taints.filter(isReply);
    const taints = union(content.taints, chooser);
    // A name that is not known is taken for a data file in the workspace, unless an LLM picks it.
    const name = chooser[0] ? '.' : path.text.replace(/^\uE000+\//, '').replace(/\uE000$/, `${HOLE}.txt`);
    for (const each of path.options?.filter(Boolean) ?? [name])
      write(String(each), chooser[0] ? unknown(taints) : content);
    if (!path.options) step.job.files.spilled = union(step.job.files.spilled, withoutSecrets(taints));
  }
}
