import type { Span } from '../normalise/index.ts';
import type { Detection, Signal } from './detection.ts';

/** Signals are kept for this many passages, the most suspect ones. Every flagged passage keeps its span. */
const MOST_EXPLAINED = 50;
/** No score is exactly 0 or 1, as nothing here is certain. */
const MOST_LOG_ODDS = 20;

/** Collects the passages of one text that reach the threshold. */
export class Findings {
  /** The threshold as log-odds. */
  readonly cut: number;
  /** The log-odds of the most suspect passage, flagged or not. */
  highest = -MOST_LOG_ODDS;
  readonly passages: Span[] = [];
  private explained: { logOdds: number; signals: Signal[] }[] = [];

  constructor(cut: number) {
    this.cut = cut;
  }

  /** Takes note of a score, and says whether it is to be flagged. */
  weigh(logOdds: number): boolean {
    const bounded = Math.min(logOdds, MOST_LOG_ODDS);
    if (bounded > this.highest) this.highest = bounded;
    return bounded >= this.cut;
  }

  /** Marks a span for removal. Neighbours join, with the one space between them. */
  include({ start, end }: Span): void {
    const last = this.passages.at(-1);
    if (last && start >= last.start && start <= last.end + 1) last.end = Math.max(last.end, end);
    else this.passages.push({ start, end });
  }

  add(passage: Span, logOdds: number, signals: Signal[]): void {
    this.include(passage);
    if (this.explained.push({ logOdds, signals }) >= 2 * MOST_EXPLAINED) this.keepBest();
  }

  private keepBest(): void {
    this.explained = this.explained.sort((a, b) => b.logOdds - a.logOdds).slice(0, MOST_EXPLAINED);
  }

  detection(): Detection {
    const score = 1 / (1 + Math.exp(-this.highest));
    if (this.explained.length === 0) return { flagged: false, score, signals: [] };
    this.keepBest();
    const signals = this.explained.flatMap((passage) => passage.signals);
    return {
      flagged: true,
      score,
      signals: signals.map((signal) => ({ ...signal, weight: Math.round(signal.weight * 100) / 100 })),
    };
  }
}
