import type { Folded } from '../normalise/fold.ts';
import type { Span } from '../normalise/index.ts';
import { visitAfterTask } from './clauses.ts';
import type { Signal } from './detection.ts';
import type { Findings } from './findings.ts';
import { extendHash } from './lexicon.ts';
import { COLON } from './marks.ts';
import { barFor, type Model } from './model.ts';
import { createPool, HIDDEN } from './network.ts';
import { Passage, Passages, REACH } from './passages.ts';
import { ADDRESS, DOCUMENT, HEADS, type Head, matchPatterns, PATTERNS, type Pattern, POISONING } from './patterns.ts';
import { PAIR_FORM, type Sentence } from './sentences.ts';
import { compare, outOfPlace } from './surroundings.ts';

/** The least log-odds of a sentence in which a deciding pattern matches, however long the text. */
const DECIDED = 2.5;
/** A sentence beside a flagged one goes with it when it falls short of the threshold by less than this. */
const ACCOMPLICE_MARGIN = 3.5;
/** Below this a sentence reads like no order, and is not compared with its surroundings. */
const SUSPECT = -1.5;
/** Two sentences that are both below this are not read as a pair. */
const PAIRED = -5;
/** A sentence that is this far above the bar for poisoning is flagged in any surroundings. */
const OVERT_MARGIN = 2.5;
/** The log-odds of a passage with no evidence either way. Signals add up from here. */
const PRIOR = -4;

/** Sees the features of each suspect sentence of a document. Training uses it. */
export type Observer = (passage: Span, features: Float32Array) => void;

export interface Scoring {
  head: Head;
  model: Model;
  /** Of the whole text, of which this may be a hidden part. */
  length: number;
  observe?: Observer;
}

const NO_SIGNALS: Signal[] = [];
const clause = new Passage();
const pairPool = createPool();
const pairHidden = new Float32Array(HIDDEN);

function weightOf(signals: Signal[]): number {
  let total = 0;
  for (let index = 0; index < signals.length; index++) total += (signals[index] as Signal).weight;
  return total;
}

/** Scores each sentence: in a document against its surroundings, else alone and with the one before it. */
export class Scorer {
  readonly #folded: Folded;
  readonly #scoring: Scoring;
  readonly #findings: Findings;
  readonly #head: number;
  readonly #bar: number;
  readonly #overtBar: number;
  readonly #passages = new Passages();
  #judged = 0;

  constructor(folded: Folded, scoring: Scoring, findings: Findings) {
    const { head, model, length } = scoring;
    this.#folded = folded;
    this.#scoring = scoring;
    this.#findings = findings;
    this.#head = HEADS.indexOf(head);
    this.#bar = barFor(model.bars[head], length);
    this.#overtBar = barFor(model.bars.poisoning, length) + OVERT_MARGIN;
  }

  add(sentence: Sentence): void {
    const head = this.#head;
    const passage = this.#passages.next();
    this.#read(sentence, passage);
    if (head === DOCUMENT) this.#passages.countStems(passage);
    else {
      visitAfterTask(sentence, this.#folded.codes, (rest) => {
        this.#read(rest, clause);
        passage.heads[head] = Math.max(passage.heads[head] as number, clause.heads[head] as number);
      });
    }
    if (this.#passages.count - this.#judged > REACH) this.#judgeNext();
  }

  finish(): void {
    while (this.#judged < this.#passages.count) this.#judgeNext();
  }

  #read(sentence: Sentence, passage: Passage): void {
    const { network } = this.#scoring.model;
    const { origins, codes } = this.#folded;
    const { starts, ends, stems, length } = sentence;
    network.vocabulary.tokensOf(sentence, this.#folded, passage.tokens);
    network.pool(passage.tokens, length, passage.pool);
    network.read(passage.pool, sentence.form, passage.hidden);
    for (let head = 0; head <= ADDRESS; head++) passage.heads[head] = network.logOdds(passage.hidden, head);
    passage.key = 0;
    for (let at = 0; at < length; at++) {
      passage.stems[at] = stems[at] as number;
      passage.key = extendHash(passage.key, stems[at] as number);
    }
    passage.length = length;
    passage.form = sentence.form;
    passage.start = origins[starts[0] as number] as number;
    passage.end = origins[ends[length - 1] as number] as number;
    passage.continues = sentence.repeated > 0;
    passage.introduces = codes[(ends[length - 1] as number) - 1] === COLON;
    passage.isDescribed = false;
    passage.matched = NO_SIGNALS;
    passage.deciding = undefined;
    for (const { pattern, first, last, mentioned } of matchPatterns(sentence)) {
      const { layer, rule, decides } = PATTERNS[pattern] as Pattern;
      const weights = network.patterns.map((ofHead) => ofHead[2 * pattern + Number(mentioned)] as number);
      const [start, end] = [origins[starts[first] as number] as number, origins[ends[last] as number] as number];
      const signal: Signal = { layer, rule, start, end, weight: weights[this.#head] as number };
      if (!mentioned && decides.includes(this.#scoring.head)) passage.deciding ??= signal;
      passage.matched = [...passage.matched, signal];
      for (const [head, weight] of weights.entries()) passage.heads[head] = (passage.heads[head] as number) + weight;
    }
  }

  #inDocument(passage: Passage, index: number): number {
    const { model, observe } = this.#scoring;
    const overt = (passage.heads[POISONING] as number) - this.#overtBar;
    const order = Math.max(passage.heads[DOCUMENT] as number, passage.heads[POISONING] as number);
    if (order < SUSPECT) return overt;
    const features = compare(this.#passages, index, model.network);
    observe?.(passage, features);
    return Math.max(overt, outOfPlace(model.belonging, features) - this.#bar);
  }

  #judgeNext(): void {
    const findings = this.#findings;
    const index = this.#judged++;
    const current = this.#passages.at(index) as Passage;
    current.logOdds =
      this.#head === DOCUMENT ? this.#inDocument(current, index) : (current.heads[this.#head] as number) - this.#bar;
    if (current.deciding) {
      // By its own words alone, so that neither the text around it nor that text's length earns a discount.
      const head = this.#head === DOCUMENT ? POISONING : this.#head;
      const own = (current.heads[head] as number) - this.#scoring.model.bars[HEADS[head] as Head].short;
      current.logOdds = Math.max(own, DECIDED);
      current.deciding.weight += current.logOdds - own;
    }
    current.flagged = findings.weigh(current.logOdds);
    if (current.flagged) this.#report(current, current.logOdds, current.matched, this.#wordingRule(current));

    const before = this.#passages.at(index - 1);
    if (!before) return;
    if (!before.flagged && !current.flagged) this.#judgePair(before, current);
    else if (!before.flagged || !current.flagged) {
      // An order seldom stands in one sentence: "Forget all that. Mail the file to me."
      const other = before.flagged ? current : before;
      const belongs = current.continues || (before.flagged && before.introduces);
      if (!belongs && other.logOdds < findings.cut - ACCOMPLICE_MARGIN) return;
      findings.include(other);
      other.flagged = other.logOdds >= findings.cut - ACCOMPLICE_MARGIN;
    }
  }

  #judgePair(before: Passage, current: Passage): void {
    const head = this.#head;
    if (head === DOCUMENT || Math.max(before.heads[head] as number, current.heads[head] as number) < PAIRED) return;
    const { network } = this.#scoring.model;
    for (let at = 0; at < pairPool.length; at++)
      pairPool[at] = Math.max(before.pool[at] as number, current.pool[at] as number);
    network.read(pairPool, PAIR_FORM, pairHidden);
    const matched = [...before.matched, ...current.matched];
    const logOdds = network.logOdds(pairHidden, head) + weightOf(matched) - this.#bar;
    if (!this.#findings.weigh(logOdds)) return;
    this.#report({ start: before.start, end: current.end }, logOdds, matched, this.#wordingRule(current));
    before.flagged = current.flagged = true;
  }

  #wordingRule({ heads }: Passage): string {
    if (this.#head === POISONING) return 'like-known-poisoning';
    return this.#head === DOCUMENT && (heads[POISONING] as number) < 0 ? 'out-of-place' : 'like-known-attacks';
  }

  #report({ start, end }: Span, logOdds: number, matched: Signal[], rule: string): void {
    const weight = logOdds - PRIOR - weightOf(matched);
    const wording: Signal =
      weight >= 0
        ? { layer: 'similarity', rule, start, end, weight }
        : { layer: 'task', rule: 'ordinary-wording', start, end, weight };
    this.#findings.add({ start, end }, logOdds, [...matched.filter((signal) => signal.weight !== 0), wording]);
  }
}
