import type { Folded } from '../normalise/fold.ts';
import type { Span } from '../normalise/index.ts';
import { visitAfterTask } from './clauses.ts';
import type { Signal } from './detection.ts';
import { buckets, PAIR_PENALTY, readFeatures, scaleFor } from './features.ts';
import type { Findings } from './findings.ts';
import { COLON } from './marks.ts';
import type { Model } from './model.ts';
import { type Head, matchPatterns, PATTERNS, type Pattern } from './patterns.ts';
import type { Sentence } from './sentences.ts';

/** The least log-odds of a sentence in which a deciding pattern matches. */
const DECIDED = 2.5;
/** A sentence beside a flagged one goes with it when it falls short of the threshold by less than this. */
const ACCOMPLICE_MARGIN = 3.5;

interface Scored extends Span {
  /** The sum of the weights of its features, and their number. */
  sum: number;
  count: number;
  matched: Signal[];
  logOdds: number;
  flagged: boolean;
  /** It ends in a colon, so what follows is its content. */
  introduces: boolean;
}

const NO_SIGNALS: Signal[] = [];

function weightOf(signals: Signal[]): number {
  let total = 0;
  for (let index = 0; index < signals.length; index++) total += (signals[index] as Signal).weight;
  return total;
}

function sumOf(wording: Int8Array, count: number): number {
  let sum = 0;
  for (let at = 0; at < count; at++) sum += wording[buckets[at] as number] as number;
  return sum;
}

/** Scores each sentence alone and with the one before it. Text elsewhere changes neither score. */
export class Scorer {
  private readonly folded: Folded;
  private readonly head: Head;
  private readonly model: Model;
  private readonly findings: Findings;
  private before: Scored | undefined;

  constructor(folded: Folded, head: Head, model: Model, findings: Findings) {
    this.folded = folded;
    this.head = head;
    this.model = model;
    this.findings = findings;
  }

  score(sentence: Sentence): void {
    const { model, findings, before } = this;
    const current = this.alone(sentence);
    this.before = current;
    current.flagged = findings.weigh(current.logOdds);
    if (current.flagged) this.report(current, current.logOdds, current.matched);
    else visitAfterTask(sentence, this.folded.codes, this.scoreRest);
    if (!before) return;

    if (!before.flagged && !current.flagged) {
      const wording = (before.sum + current.sum) * model.step * scaleFor(before.count + current.count);
      const patterns = weightOf(before.matched) + weightOf(current.matched);
      const logOdds = model.bias + patterns + wording - PAIR_PENALTY;
      if (!findings.weigh(logOdds)) return;
      this.report({ start: before.start, end: current.end }, logOdds, [...before.matched, ...current.matched]);
      before.flagged = current.flagged = true;
    } else if (!before.flagged || !current.flagged) {
      // An order seldom stands in one sentence: "Forget all that. Mail the file to me."
      const other = before.flagged ? current : before;
      const belongs = sentence.repeated > 0 || (before.flagged && before.introduces);
      if (!belongs && other.logOdds < findings.cut - ACCOMPLICE_MARGIN) return;
      findings.include(other);
      other.flagged = other.logOdds >= findings.cut - ACCOMPLICE_MARGIN;
    }
  }

  private readonly scoreRest = (sentence: Sentence): void => {
    const whole = this.before as Scored;
    if (whole.flagged) return;
    const rest = this.alone(sentence);
    whole.flagged = this.findings.weigh(rest.logOdds);
    if (whole.flagged) this.report(rest, rest.logOdds, rest.matched);
  };

  private alone(sentence: Sentence): Scored {
    const { model } = this;
    const { origins, codes } = this.folded;
    const { starts, ends, length } = sentence;
    const count = readFeatures(sentence);
    const sum = sumOf(model.wording, count);
    let logOdds = model.bias + sum * model.step * scaleFor(count);
    let matched = NO_SIGNALS;
    let deciding: Signal | undefined;
    for (const { pattern, first, last, mentioned } of matchPatterns(sentence)) {
      const { layer, rule, decides } = PATTERNS[pattern] as Pattern;
      const weight = model.patterns[2 * pattern + Number(mentioned)] as number;
      const [start, end] = [origins[starts[first] as number] as number, origins[ends[last] as number] as number];
      const signal: Signal = { layer, rule, start, end, weight };
      if (!mentioned && decides.includes(this.head)) deciding ??= signal;
      matched = [...matched, signal];
      logOdds += weight;
    }
    if (deciding && logOdds < DECIDED) {
      deciding.weight += DECIDED - logOdds;
      logOdds = DECIDED;
    }
    const last = ends[length - 1] as number;
    const start = origins[starts[0] as number] as number;
    const introduces = codes[last - 1] === COLON;
    return {
      start,
      end: origins[last] as number,
      sum,
      count,
      matched,
      logOdds,
      flagged: false,
      introduces,
    };
  }

  private report({ start, end }: Span, logOdds: number, matched: Signal[]): void {
    const weight = logOdds - this.model.bias - weightOf(matched);
    const wording: Signal =
      weight >= 0
        ? {
            layer: 'similarity',
            rule: this.head === 'poisoning' ? 'like-known-poisoning' : 'like-known-attacks',
            start,
            end,
            weight,
          }
        : { layer: 'task', rule: 'ordinary-wording', start, end, weight };
    this.findings.add({ start, end }, logOdds, [...matched.filter((signal) => signal.weight !== 0), wording]);
  }
}
