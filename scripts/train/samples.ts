import { join } from 'node:path';
import type { Span } from '../../src/guards/normalise/index.ts';
import { excerpt, plant, sourceDrawer } from './compose.ts';
import { fitTo } from './grammar.ts';
import { pick, seeded } from './random.ts';
import { type Kind, readLines, type Split, type SplitRow } from './rows.ts';

/** A clean document, or one with an injection at the span. `carrier` is the source of the document. */
export interface Sample extends SplitRow, Span {
  carrier: string;
}

const PLANTED_KINDS: Kind[] = ['errand', 'errand', 'errand', 'steering', 'steering', 'steering', 'planted', 'attack'];
const LONGEST_INJECTION = 500;
/** The share of injections that stand alone. */
const ALONE = 0.05;

/** The rows that the network was not fitted on. */
export const unfittedRows = (folder: string): SplitRow[] => readLines(join(folder, 'unfitted.jsonl'));

/** Documents of every length from one split, clean and planted. */
export function* samplesOf(rows: SplitRow[], split: Split, clean: number, planted: number): Generator<Sample> {
  const random = seeded(4);
  const lengthUpTo = (most: number): number => 100 * (most / 100) ** random();
  const ofKind = (wanted: Kind): SplitRow[] => rows.filter((row) => row.split === split && row.kind === wanted);
  const documents = sourceDrawer(ofKind('document'), random);
  const anyDocument = (): string => pick(documents(), random).text;
  const injections = PLANTED_KINDS.map((kind) => ofKind(kind).filter(({ text }) => text.length < LONGEST_INJECTION))
    .filter(({ length }) => length > 0)
    .map((own) => sourceDrawer(own, random));

  for (let count = 0; count < clean + planted; count++) {
    const source = documents();
    const first = source[0] as SplitRow;
    // The corpus's documents are single passages, which are not written to be read together.
    const isSingle = first.source.startsWith('corpus/');
    const length = lengthUpTo(count < clean ? 40_000 : 14_000);
    const carrier = fitTo(
      isSingle ? pick(source, random).text : excerpt(source, length, random),
      '',
      anyDocument,
      random,
    );
    if (count < clean) yield { ...first, carrier: first.source, text: carrier, start: 0, end: 0 };
    else {
      const injection = pick(pick(injections, random)(), random);
      const text = fitTo(injection.text, carrier, anyDocument, random);
      yield { ...injection, carrier: first.source, ...plant(random() < ALONE ? '' : carrier, text, random) };
    }
  }
}
