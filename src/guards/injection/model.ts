import calibration from './calibration.generated.json';
import { Network } from './network.ts';
import type { Head } from './patterns.ts';
import type { Belonging } from './surroundings.ts';
import readWeights from './weights.bin?bytes';

/** The log-odds that a passage must reach to score 0.5. */
export interface Bar {
  short: number;
  /** A longer text has more passages that may look bad by chance, so the bar rises with the log of its length. */
  rise: number;
}

export interface Model {
  network: Network;
  belonging: Belonging;
  bars: Record<Head, Bar>;
}

/** The bar is level up to this many characters. */
const SHORT_TEXT = 500;

export const barFor = ({ short, rise }: Bar, length: number): number =>
  short + rise * Math.log(Math.max(length / SHORT_TEXT, 1));

let model: Model | undefined;

/** The weights are read at the first call, and never by a program that makes none. */
export function shippedModel(): Model {
  const { bars, belonging } = calibration;
  model ??= {
    network: new Network(readWeights()),
    belonging: { ...belonging, hidden: Float32Array.from(belonging.hidden) },
    bars,
  };
  return model;
}
