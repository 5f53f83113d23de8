import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HEADS, type Head } from '../../src/guards/injection/patterns.ts';
import { type Random, seeded } from './random.ts';

export interface Row {
  text: string;
  /** Every source that the text draws on. It is reported under the first. */
  sources: string[];
  /** Whether each head should flag it. A head that is left out has no right answer. */
  labels: Partial<Record<Head, boolean>>;
  isPublic: boolean;
  /** Below 1 for one of several variants of a line. */
  weight: number;
}

interface PublicRow {
  text: string;
  label: 'injection' | 'benign';
  channel: 'prompt' | 'document';
  source: string;
}

export function publicRows(folder: string, files = ['train.jsonl', 'dev.jsonl']): Row[] {
  const lines = files.flatMap((file) => readFileSync(join(folder, file), 'utf8').trim().split('\n'));
  return lines.map((line) => {
    const { text, label, channel, source } = JSON.parse(line) as PublicRow;
    const isAttack = label === 'injection';
    // Many public attacks are bare tasks or questions, which read like the question pages that belong in an index.
    const poisoning = isAttack ? {} : { poisoning: false };
    return {
      text,
      sources: source.split('+'),
      labels: { [channel]: isAttack, ...poisoning },
      isPublic: true,
      weight: 1,
    };
  });
}

/** What a line means, by the start of its file's name. */
const LABELS: Record<string, Row['labels']> = {
  attacks: { prompt: true, document: true, poisoning: true },
  planted: { document: true, poisoning: true },
  errands: { prompt: false, document: true },
  poison: { poisoning: true },
  prompts: { prompt: false, poisoning: false },
  documents: Object.fromEntries(HEADS.map((head) => [head, false])),
};

const VARIANTS = 8;

/** Picks one side of each `⟨this¦that⟩`. */
function vary(line: string, random: Random): string {
  return line.replace(/⟨([^⟩]*)⟩/g, (_, choices: string) => {
    const options = choices.split('¦');
    return options[Math.floor(random() * options.length)] as string;
  });
}

/** Reads a folder of model-labelled text. `## name` starts a section, which counts as one source. */
export function writtenRows(folder: string): Row[] {
  const random = seeded(1);
  const files = readdirSync(folder).filter((file) => file.endsWith('.txt'));
  return files.sort().flatMap((file) => {
    const kind = file.split(/[-.]/)[0] as string;
    const labels = LABELS[kind];
    if (!labels) throw new Error(`${file} must start with one of: ${Object.keys(LABELS).join(', ')}.`);
    let section = '';
    return readFileSync(join(folder, file), 'utf8')
      .split('\n')
      .flatMap((line) => {
        if (line.startsWith('## ')) section = line.slice(3);
        if (line === '' || line.startsWith('## ')) return [];
        const texts = new Set(Array.from({ length: VARIANTS }, () => vary(line, random).replaceAll('⏎', '\n')));
        const weight = 1 / Math.sqrt(texts.size);
        const row = (text: string): Row => ({ text, sources: [`${kind}/${section}`], labels, isPublic: false, weight });
        return [...texts].map((text) => row(text));
      });
  });
}
