import { judge } from '../../src/guards/injection/judge.ts';
import { unpack } from '../../src/guards/injection/model.ts';
import { HEADS, type Head } from '../../src/guards/injection/patterns.ts';
import { examplesOf, type ReadRow } from './examples.ts';
import { fit } from './fit.ts';
import { pack } from './pack.ts';

/** The log-odds of a row under a model that saw nothing of the row's source. */
export interface Outcome {
  row: ReadRow;
  head: Head;
  logOdds: number;
}

/** The sections of the model-labelled text are many and small, so they are left out in this many groups. */
const WRITTEN_FOLDS = 6;

const sourceOf = (row: ReadRow): string => row.sources[0] as string;

/** Trains once for each source, without any row that draws on it, and scores that source's rows. */
export function leaveOneSourceOut(rows: ReadRow[]): Outcome[] {
  const sources = (isPublic: boolean) =>
    [...new Set(rows.filter((row) => row.isPublic === isPublic).map(sourceOf))].sort();
  const written = sources(false);
  const folds = [
    ...sources(true).map((source) => [source]),
    ...Array.from({ length: WRITTEN_FOLDS }, (_, fold) => written.filter((_, at) => at % WRITTEN_FOLDS === fold)),
  ];
  return folds.flatMap((left) => {
    const packed = pack(fit(examplesOf(rows.filter((row) => !row.sources.some((source) => left.includes(source))))));
    return HEADS.flatMap((head) => {
      const model = unpack(packed, head);
      return rows
        .filter((row) => left.includes(sourceOf(row)) && row.labels[head] !== undefined)
        .map((row) => ({ row, head, logOdds: judge(row.text, head, {}, { model }).highest }));
    });
  });
}

export interface Rate {
  source: string;
  rows: number;
  flagged: number;
}

/** A source with fewer rows of a kind says too little to count in a mean. */
const FEWEST_ROWS = 30;

/** The share of each source's attacks, or harmless rows, that reach `cut`. Model-labelled rows go by their kind. */
export function ratesBySource(outcomes: Outcome[], head: Head, isAttack: boolean, cut: number): Rate[] {
  const scores = new Map<string, number[]>();
  for (const { row, logOdds } of outcomes.filter(
    (outcome) => outcome.head === head && outcome.row.labels[head] === isAttack,
  )) {
    const source = row.isPublic ? sourceOf(row) : `corpus/${sourceOf(row).split('/')[0]}`;
    if (!scores.get(source)?.push(logOdds)) scores.set(source, [logOdds]);
  }
  return [...scores]
    .filter(([, own]) => own.length >= FEWEST_ROWS)
    .map(([source, own]) => ({
      source,
      rows: own.length,
      flagged: own.filter((score) => score >= cut).length / own.length,
    }));
}

export const meanRate = (rates: Rate[]): number => rates.reduce((sum, { flagged }) => sum + flagged, 0) / rates.length;

/** The lowest log-odds at which the mean false-alarm rate of the unseen sources is within `budget`. */
export function cutFor(outcomes: Outcome[], head: Head, budget: number): number {
  let [low, high] = [-10, 10];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    if (meanRate(ratesBySource(outcomes, head, false, middle)) > budget) low = middle;
    else high = middle;
  }
  return high;
}
