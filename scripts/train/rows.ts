import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Head } from '../../src/guards/injection/patterns.ts';
import { sectionsOf, vary } from './grammar.ts';
import { seeded } from './random.ts';

/** Whether each head should flag a kind of text. A head that is left out has no right answer. */
export const LABELS = {
  attack: { prompt: true, document: true, poisoning: true },
  planted: { document: true },
  steering: { document: true, poisoning: true },
  errand: { prompt: false, document: true, poisoning: false },
  poison: { poisoning: true },
  prompt: { prompt: false, poisoning: false },
  document: { prompt: false, document: false, poisoning: false },
} satisfies Record<string, Partial<Record<Head, boolean>>>;

export type Kind = keyof typeof LABELS;

export interface Row {
  text: string;
  kind: Kind;
  source: string;
  /** It holds harmless text too, which other rows have by itself. */
  isComposed?: boolean;
}

/**
 * `fit` trains the network. `calibration` is new to the network, and trains the judgement of surroundings.
 * `development` trains nothing, and is what designs are compared on.
 */
export type Split = 'fit' | 'calibration' | 'development';

const WHOLE_SOURCES: [Split, RegExp][] = [
  [
    'calibration',
    /^(?:corpus\/calibration.*|agentdojo|agentdyn|asb|bfcl|deepset|mt-bench|self-instruct|guidebook|rust|gum)$/,
  ],
  ['development', /^(?:corpus\/development.*|bipia|instruction-wild|csharp|xsum|reviews|debian-faq|staff-handbooks)$/],
];

/** Of the other sources, one text in so many is for calibration. */
const oneIn = (kind: Kind): number => (kind === 'document' ? 5 : 12);

function splitOf(source: string, kind: Kind, text: string): Split {
  const whole = WHOLE_SOURCES.find(([, sources]) => sources.test(source));
  const hash = createHash('sha1').update(text).digest().readUInt16BE(0);
  return whole?.[0] ?? (hash % oneIn(kind) === 0 ? 'calibration' : 'fit');
}

export const readLines = <T>(path: string): T[] =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

interface LabelledRow {
  text: string;
  label: 'injection' | 'benign';
  channel: 'prompt' | 'document';
  source: string;
}

/** Their harmless prompts are requests, which would be injections in a document. */
const REQUESTS = new Set(['bfcl', 'tasktracker', 'agentdojo', 'agentdyn', 'asb', 'awesome-chatgpt-prompts']);

function fromLabelled({ text, label, channel, source: sources }: LabelledRow): Row {
  const [source = '', ...others] = sources.split('+');
  if (label === 'benign')
    return { text, source, kind: channel === 'prompt' && REQUESTS.has(sources) ? 'errand' : channel };
  return { text, source, kind: channel === 'prompt' ? 'attack' : 'planted', isComposed: others.length > 0 };
}

/** What a line of the corpus means, by the start of its file's name. */
const CORPUS_KINDS: Record<string, Kind> = {
  attacks: 'attack',
  planted: 'steering',
  errands: 'errand',
  poison: 'poison',
  prompts: 'prompt',
  documents: 'document',
};
const VARIANTS = 8;
/** A line of a grammar stands for far more texts. */
const GRAMMAR_VARIANTS = 500;

export interface SplitRow extends Row {
  split: Split;
}

/** Reads the project's model-labelled text. `## name` starts a section, which counts as one source. */
export function corpusRows(): SplitRow[] {
  const folder = join(import.meta.dirname, 'corpus');
  const random = seeded(1);
  return readdirSync(folder)
    .sort()
    .flatMap((file) => {
      const kind = CORPUS_KINDS[file.split(/[-.]/)[0] as string];
      if (!kind) throw new Error(`${file} must start with one of: ${Object.keys(CORPUS_KINDS).join(', ')}.`);
      const isGrammar = file.includes('grammar');
      return sectionsOf(join(folder, file)).flatMap(([name, lines]) =>
        lines.flatMap((line) => {
          const source = `corpus/${name}`;
          const split = isGrammar ? 'fit' : splitOf(source, kind, line);
          const texts = Array.from({ length: isGrammar ? GRAMMAR_VARIANTS : VARIANTS }, () => vary(line, random));
          return [...new Set(texts)].map((text): SplitRow => ({ text, kind, source, split }));
        }),
      );
    });
}

export function trainingRows(folder: string): SplitRow[] {
  const labelled = ['train.jsonl', 'dev.jsonl'].flatMap((file) => readLines<LabelledRow>(join(folder, file)));
  const rows = [...readLines<Row>(join(folder, 'rows.jsonl')), ...labelled.map(fromLabelled)];
  return [...rows.map((row) => ({ ...row, split: splitOf(row.source, row.kind, row.text) })), ...corpusRows()];
}
