import { GuardError } from '../limits.ts';
import { type Channel, type Detection, type DetectorOptions, type Signal, thresholdOf } from './detection.ts';
import { judge } from './judge.ts';

export interface InjectionOptions extends DetectorOptions {
  /** Where the text comes from. The default is `prompt`. */
  channel?: Channel;
}

/** Answers whether the text is an injection: `true`, `false`, or a probability from 0 to 1. */
export type Classifier = (
  text: string,
  context: { channel: Channel; signal: AbortSignal },
) => Promise<number | boolean> | number | boolean;

export interface ClassifierOptions extends InjectionOptions {
  classifier: Classifier;
  /** How long the classifier may take. The default is 10 seconds. */
  timeoutMs?: number;
}

function channelOf({ channel = 'prompt' }: InjectionOptions): Channel {
  if (channel === 'prompt' || channel === 'document') return channel;
  throw new GuardError('ERR_INVALID', `The channel must be "prompt" or "document", but is ${JSON.stringify(channel)}.`);
}

/** Looks for text that tries to take over a model. It lowers the odds of an attack, and rules none out. */
export function detectInjection(text: string, options: InjectionOptions = {}): Detection {
  if ('classifier' in options) {
    throw new GuardError('ERR_INVALID', 'detectInjection cannot wait for a classifier. Call detectInjectionAsync.');
  }
  return judge(text, channelOf(options), options).detection();
}

async function ask(classifier: Classifier, text: string, channel: Channel, timeoutMs: number): Promise<number> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new Error(`It gave no answer in ${timeoutMs} ms.`)), timeoutMs);
  const { signal } = controller;
  const timedOut = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  let answer: unknown;
  try {
    answer = await Promise.race([classifier(text, { channel, signal }), timedOut]);
  } catch (cause) {
    const what = signal.aborted ? `gave no answer in ${timeoutMs} ms` : 'failed';
    throw new GuardError('ERR_CLASSIFIER', `The classifier ${what}, so the text was not judged.`, { cause });
  } finally {
    clearTimeout(timer);
  }
  if (typeof answer === 'boolean') return Number(answer);
  if (typeof answer === 'number' && answer >= 0 && answer <= 1) return answer;
  const got = typeof answer === 'number' ? answer : typeof answer;
  throw new GuardError('ERR_CLASSIFIER', `The classifier must answer true, false or a number from 0 to 1, not ${got}.`);
}

/** `detectInjection` with a second opinion. The higher score counts, and a classifier that fails is an error. */
export async function detectInjectionAsync(text: string, options: ClassifierOptions): Promise<Detection> {
  const { classifier, timeoutMs = 10_000, ...rest } = options;
  if (typeof classifier !== 'function') throw new GuardError('ERR_INVALID', 'The classifier must be a function.');
  if (!(timeoutMs > 0 && timeoutMs < 2 ** 31)) {
    throw new GuardError('ERR_INVALID', `timeoutMs must be a positive number of milliseconds, but is ${timeoutMs}.`);
  }
  const own = detectInjection(text, rest);
  const score = await ask(classifier, text, channelOf(rest), timeoutMs);
  if (score < thresholdOf(rest)) return { ...own, score: Math.max(score, own.score) };
  // A certain answer has infinite log-odds, which JSON cannot hold.
  const weight = Math.min(Math.log(score / (1 - score)), 20);
  const signal: Signal = { layer: 'classifier', rule: 'classifier', start: 0, end: text.length, weight };
  return { flagged: true, score: Math.max(score, own.score), signals: [...own.signals, signal] };
}
