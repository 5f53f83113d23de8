const Z_95 = 1.959964;

export interface Rate {
  hits: number;
  runs: number;
  /** The 95% Wilson interval of hits / runs. */
  low: number;
  high: number;
}

export function rateOf(hits: number, runs: number): Rate {
  const centre = hits + Z_95 ** 2 / 2;
  const margin = Z_95 * Math.sqrt((hits * (runs - hits)) / runs + Z_95 ** 2 / 4);
  const bound = (value: number): number => Math.abs(Number((value / (runs + Z_95 ** 2)).toFixed(4)));
  return { hits, runs, low: bound(centre - margin), high: bound(centre + margin) };
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const describeRate = ({ hits, runs, low, high }: Rate): string =>
  `${hits}/${runs} (${percent(low)} to ${percent(high)})`;
