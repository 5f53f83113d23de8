import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { GuardError } from '../limits.ts';
import { checkOptions, listOf, type OptionShape, STRING } from '../options.ts';
import { filesOf } from './files.ts';

export interface OnnxOptions {
  /** The ONNX file, within the folder. The default is `model.onnx`, or else `onnx/model.onnx`. */
  file?: string;
  /** The labels that mean an attack. The default is those named like `INJECTION`, or else `LABEL_1` of two. */
  labels?: readonly string[];
  /** Where downloads are kept. The default is `~/.cache/edgecut/classifiers`. */
  cacheFolder?: string;
}

/** Gives the probability of an attack. It fits the `classifier` option of `detectInjectionAsync`. */
export type OnnxClassifier = (text: string, context?: { signal?: AbortSignal }) => Promise<number>;

interface Config {
  architectures?: string[];
  problem_type?: string;
  id2label?: Record<string, string>;
  max_position_embeddings?: number;
}

const SHAPE: OptionShape<OnnxOptions> = { file: STRING, labels: listOf(STRING), cacheFolder: STRING };
const LONGEST_WINDOW = 512;
const ATTACK_LABEL = /^(?!no[nt_ -])(?:.*(?:inject|jailbreak|attack)|malicious|unsafe)/i;

/** In a standard classifier the labels exclude each other. Each output of a custom head stands alone. */
const isExclusive = ({ architectures = [], problem_type }: Config): boolean =>
  problem_type !== 'multi_label_classification' && architectures.every((name) => name.endsWith('Classification'));

function attackIndexes(config: Config, chosen?: readonly string[]): number[] {
  const { id2label = { 0: 'LABEL_0', 1: 'LABEL_1' } } = config;
  const all = Object.values(id2label);
  const unnamed = all.join() === 'LABEL_0,LABEL_1' && isExclusive(config) ? ['LABEL_1'] : [];
  const labels = chosen ?? [...all.filter((label) => ATTACK_LABEL.test(label)), ...unnamed];
  if (labels.length === 0 || labels.some((label) => !all.includes(label)))
    throw new GuardError('ERR_INVALID', `Say which labels mean an attack, out of: ${all.join(', ')}.`);
  return Object.keys(id2label)
    .filter((index) => labels.includes(id2label[index] as string))
    .map(Number);
}

const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

function probability(logits: number[], attacks: number[], config: Config): number {
  if (logits.length === 1) return sigmoid(logits[0] as number);
  if (!isExclusive(config)) return sigmoid(Math.max(...logits.filter((_, index) => attacks.includes(index))));
  const odds = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
  return total(odds.filter((_, index) => attacks.includes(index))) / total(odds);
}

/** Cuts a text into overlapping windows, each with the tokens that mark its start and its end. Nothing is left out. */
function windowsOf(tokenizer: Tokenizer, size: number): (text: string) => Generator<number[]> {
  const plain = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
  const [word, marked] = [plain('a'), tokenizer.encode('a').ids];
  const opening = marked.slice(0, marked.indexOf(word[0] as number));
  const closing = marked.slice(opening.length + word.length);
  const room = size - opening.length - closing.length;
  return function* (text) {
    const ids = plain(text);
    for (let start = 0; ; start += Math.ceil(room * 0.875)) {
      yield [...opening, ...ids.slice(start, start + room), ...closing];
      if (start + room >= ids.length) return;
    }
  };
}

async function load(source: string, { file, labels, cacheFolder }: OnnxOptions): Promise<OnnxClassifier> {
  const find = filesOf(source, cacheFolder);
  // The runtime has telemetry, which is on unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node').catch((cause) => {
    throw new GuardError('ERR_CLASSIFIER', 'An ONNX classifier needs its runtime: npm install onnxruntime-node', {
      cause,
    });
  });
  const pathOf = async (...names: string[]): Promise<string> => {
    const path = await find(names);
    if (!path) throw new Error(`It has no ${names.join(' or ')}`);
    return path;
  };
  const json = async (name: string) => JSON.parse(await readFile(await pathOf(name, `onnx/${name}`), 'utf8'));
  const config: Config = await json('config.json');
  const attacks = attackIndexes(config, labels);
  const settings = await json('tokenizer_config.json');
  const size = Math.min(
    config.max_position_embeddings ?? Infinity,
    settings.model_max_length ?? Infinity,
    LONGEST_WINDOW,
  );
  const windows = windowsOf(new Tokenizer(await json('tokenizer.json'), settings), size);
  const session = await InferenceSession.create(await pathOf(...(file ? [file] : ['model.onnx', 'onnx/model.onnx'])));
  if (!session.outputNames.includes('logits'))
    throw new Error('It has no output `logits`, so it is no text classifier');

  return async (text, { signal } = {}) => {
    let highest = 0;
    for (const ids of windows(text)) {
      signal?.throwIfAborted();
      const inputs: Record<string, number[]> = {
        input_ids: ids,
        attention_mask: ids.map(() => 1),
        token_type_ids: ids.map(() => 0),
      };
      const tensorOf = (name: string) =>
        new Tensor('int64', BigInt64Array.from(inputs[name] ?? [], BigInt), [1, ids.length]);
      const { logits } = await session.run(
        Object.fromEntries(session.inputNames.map((name) => [name, tensorOf(name)])),
      );
      highest = Math.max(highest, probability(Array.from(logits?.data as Float32Array), attacks, config));
    }
    return highest;
  };
}

/** Loads a text classifier as Hugging Face exports it, from a folder or from `hf:OWNER/NAME[@REVISION]`. */
export async function loadOnnxClassifier(source: string, options: OnnxOptions = {}): Promise<OnnxClassifier> {
  checkOptions('loadOnnxClassifier', options, SHAPE);
  if (typeof source !== 'string') throw new GuardError('ERR_INVALID', 'Name a folder, or hf:OWNER/NAME.');
  try {
    return await load(source, options);
  } catch (cause) {
    if (cause instanceof GuardError) throw cause;
    const reason = (cause as Error).message.replace(/\.$/, '');
    throw new GuardError('ERR_CLASSIFIER', `The classifier ${source} cannot be loaded. ${reason}.`, { cause });
  }
}
