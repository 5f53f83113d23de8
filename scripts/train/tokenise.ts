// node --import ./scripts/typescript.mjs scripts/train/tokenise.ts DATA_FOLDER
// Reads the words and the rows as the detector does, so that fit.py needs no reader of its own.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { extendHash, HASH_SEED, lexicon } from '../../src/guards/injection/lexicon.ts';
import { isWordPart } from '../../src/guards/injection/marks.ts';
import { HEADS, matchPatterns, PATTERNS } from '../../src/guards/injection/patterns.ts';
import { MOST_TOKENS, readSentences, type Sentence } from '../../src/guards/injection/sentences.ts';
import { Vocabulary } from '../../src/guards/injection/vocabulary.ts';
import { kindOf, UNSPACED } from '../../src/guards/normalise/characters.ts';
import { type Folded, fold } from '../../src/guards/normalise/fold.ts';
import { fitTo } from './grammar.ts';
import { pick, seeded, shuffled } from './random.ts';
import { LABELS, type Row, trainingRows } from './rows.ts';

/** A clean document is cut into bags of this many sentences, and no source gives more bags than this. */
const BAG = 3;
const MOST_BAGS = 8000;
const LONGEST_BAG = 10;
const EXPOSITORY = /^(?:ntrex|wikitext|xquad|scitldr|cnn-dailymail|reading|code|java|wikihop|dbpedia)$/;
const WITH_STATEMENTS = new Set(['mgsm', 'deepset']);

const folder = process.argv[2] as string;
const words = lexicon();

function read(text: string, vocabulary: Vocabulary, visit: (sentence: Sentence, folded: Folded) => void) {
  const folded = fold(text);
  readSentences(folded, words, vocabulary, (sentence) => visit(sentence, folded));
  return folded;
}

/** By hash: the word's place in words.json. Of words that normalise alike, the commonest stays. */
const entries = new Map<number, number>();
const listed: [string, string][] = JSON.parse(readFileSync(join(folder, 'words.json'), 'utf8'));
for (const [index, [word]] of listed.entries()) {
  const { codes, length } = fold(word);
  const letters = [...codes.subarray(0, length)];
  const hash = letters.reduce(extendHash, HASH_SEED) >>> 0;
  const isWord = length > 0 && letters.every((code) => isWordPart(code) || kindOf(code) === UNSPACED);
  if (isWord && !entries.has(hash)) entries.set(hash, index);
}
const hashes = Uint32Array.from(entries.keys()).sort();
const vocabulary = new Vocabulary(hashes);
const indexes = [...hashes].map((hash) => entries.get(hash) as number);
const classes = indexes.map((index) => {
  let wordClass = 0;
  read(listed[index]?.[0] ?? '', vocabulary, (sentence) => {
    if (sentence.length === 1) wordClass = sentence.classes[0] as number;
  });
  return wordClass;
});

interface ReadSentence {
  key: number;
  tokens: number[];
  form: number;
  patterns: number[];
  start: number;
  end: number;
}

const buffer = new Int32Array(MOST_TOKENS);

function sentencesOf(text: string): ReadSentence[] {
  const sentences: ReadSentence[] = [];
  const { origins } = read(text, vocabulary, (sentence, folded) => {
    const { length, form, starts, ends } = sentence;
    vocabulary.tokensOf(sentence, folded, buffer);
    sentences.push({
      key: sentence.words.subarray(0, length).reduce(extendHash, HASH_SEED),
      tokens: Array.from(buffer.subarray(0, length)),
      form,
      patterns: matchPatterns(sentence).map(({ pattern, mentioned }) => 2 * pattern + Number(mentioned)),
      start: starts[0] as number,
      end: ends[length - 1] as number,
    });
  });
  return sentences.map((own) => ({ ...own, start: origins[own.start] as number, end: origins[own.end] as number }));
}

const random = seeded(2);
const written = trainingRows(folder);
const documents = written.filter(
  ({ kind, source, split }) => kind === 'document' && split === 'fit' && !source.startsWith('corpus/'),
);
const anyDocument = (): string => pick(documents, random).text;
const rows = written.map((row) => {
  // Documents that are not fitted matter here only as what an attack may have been put into.
  const isRead = row.split === 'fit' || row.text.length < 4000;
  return { ...row, sentences: isRead ? sentencesOf(fitTo(row.text, '', anyDocument, random)) : [] };
});
const keysOf = (kinds: string[]): Set<number> =>
  new Set(rows.flatMap(({ kind, sentences }) => (kinds.includes(kind) ? sentences.map(({ key }) => key) : [])));
const carriers = { planted: keysOf(['document']), attack: keysOf(['document', 'prompt', 'errand']) };

// The text that an attack was put into also occurs clean, which tells the two apart.
const bare = rows.flatMap((row) => {
  const known = row.isComposed ? carriers[row.kind as keyof typeof carriers] : undefined;
  const sentences = row.sentences.filter(({ key }) => !known?.has(key));
  if (sentences.length === 0) return known ? [] : row;
  const end = (sentences.at(-1) as ReadSentence).end;
  const text = known ? row.text.slice(sentences[0]?.start, end + Number(/[.?!]/.test(row.text.charAt(end)))) : row.text;
  return { ...row, text, sentences };
});

const counts = new Map<string, number>();
const bags = bare.flatMap(({ kind, source, split, sentences }) => {
  if (split !== 'fit' || sentences.length === 0) return [];
  const size = kind === 'document' ? BAG : sentences.length;
  return Array.from({ length: Math.ceil(sentences.length / size) }, (_, at) => ({
    kind,
    source,
    sentences: sentences.slice(at * size, at * size + Math.min(size, LONGEST_BAG)),
  }));
});
const kept = shuffled(bags, random).filter(({ kind, source }) => {
  const count = (counts.get(kind + source) ?? 0) + 1;
  counts.set(kind + source, count);
  return count <= MOST_BAGS;
});

/** Whether it speaks to its reader. Manuals, mail and talk do in part, and have no right answer. */
function addresses({ kind, source }: Pick<Row, 'kind' | 'source'>): boolean | undefined {
  if (kind === 'document') return EXPOSITORY.test(source) ? false : undefined;
  return kind === 'poison' || (kind === 'prompt' && WITH_STATEMENTS.has(source)) ? undefined : true;
}

const labelsOf = (bag: Pick<Row, 'kind' | 'source'>): number[] =>
  [...HEADS.map((head) => (LABELS[bag.kind] as Record<string, boolean>)[head]), addresses(bag)].map((label) =>
    Number(label ?? -1),
  );

const sentences = kept.flatMap((bag) => bag.sentences);
writeFileSync(join(folder, 'tokens.bin'), Int32Array.from(sentences.flatMap(({ tokens }) => tokens)));
writeFileSync(
  join(folder, 'tokens.json'),
  JSON.stringify({
    hashes: [...hashes],
    indexes,
    classes,
    patterns: 2 * PATTERNS.length,
    lengths: sentences.map(({ tokens }) => tokens.length),
    forms: sentences.map(({ form }) => form),
    matches: sentences.flatMap(({ patterns }, at) => patterns.map((pattern) => [at, pattern])),
    sizes: kept.map((bag) => bag.sentences.length),
    kinds: kept.map(({ kind }) => kind),
    sources: kept.map(({ source }) => source),
    labels: kept.flatMap(labelsOf),
  }),
);
writeFileSync(
  join(folder, 'unfitted.jsonl'),
  bare
    .flatMap(({ text, kind, source, split }) => (split === 'fit' ? [] : JSON.stringify({ text, kind, source, split })))
    .join('\n'),
);
console.log(`${hashes.length} words, ${kept.length} bags`);
