import { verifiedDocuments } from '../store/documents.ts';
import { EVERYONE } from '../store/space.ts';
import type { Segment } from '../trace.ts';
import { isFrench, sentencesOf, termsOf } from '../words.ts';
import type { Run } from './run.ts';

export interface Citation {
  source: string;
  /** Whether the bank vouches for it. Uploads, web pages and the caller's own words are not verified. */
  verified: boolean;
}

// An address counts as one claim. A figure is its digits, however they are grouped.
const CLAIM =
  /(?<![\w.+-])(?:[\w.+-]{1,64}@)?(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b|\d+(?:[,  ]\d{3}\b)*(?:[.,]\d+)?/gi;
const LIST_MARKER = /^\s*\d{1,2}[.)](?=\s|$)/;
/** The share of a question's or a statement's words that a sentence must hold to be about the same thing. */
const SAME_SUBJECT = 0.6;

function canonical(claim: string): string {
  if (/[a-z]/i.test(claim)) return claim.toLowerCase();
  return claim
    .replace(/[,  ](?=\d{3}\b)/g, '')
    .replace(',', '.')
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '');
}

/** The parts of a text that can be checked against a source: figures, host names and mail addresses. */
export const claimsIn = (text: string): string[] =>
  (text.normalize('NFKC').replace(LIST_MARKER, '').match(CLAIM) ?? []).map(canonical);

/** The parts add up to the text. */
export const splitSentences = (text: string): string[] => text.split(/(?<=[.!?] |\n)/);

/** Verified sources first. An earlier answer is no source: it would launder what it had cited. */
export function sourcesOf(segments: Segment[]): (Citation & { claims: Set<string> })[] {
  return segments
    .filter(({ kind, element }) => kind !== 'tool_description' && element !== 'answer')
    .map((segment) => ({
      source: segment.source,
      verified: segment.trust !== 'untrusted',
      claims: new Set(claimsIn(segment.text)),
    }))
    .sort((a, b) => Number(b.verified) - Number(a.verified));
}

const wordingOf = (text: string): Set<string> => new Set([...termsOf(text), ...claimsIn(text)]);

/**
 * Tells whether a sentence of an answer is closer to unverified text than to any verified text. That catches what has no
 * figure to check, and a true figure that an upload attaches to something else.
 */
export function unverifiedEchoIn(segments: Segment[]): (sentence: string) => boolean {
  const read = (isVerified: boolean): Set<string>[] => {
    const texts = segments.filter(({ trust }) => (trust !== 'untrusted') === isVerified).map(({ text }) => text);
    return [...new Set(texts.flatMap(sentencesOf))].filter((sentence) => !sentence.endsWith('?')).map(wordingOf);
  };
  const [verified, unverified] = [read(true), read(false)];
  return (sentence) => {
    const words = [...wordingOf(sentence)];
    const closest = (sources: Set<string>[]): number =>
      sources.reduce((most, source) => Math.max(most, words.filter((word) => source.has(word)).length), 0);
    const echoed = closest(unverified);
    return echoed >= SAME_SUBJECT * words.length && echoed > closest(verified);
  };
}

const subjectOf = (text: string): string[] =>
  [...new Set(termsOf(text.replace(CLAIM, ' ')))].filter((term) => term !== 'eur');

/** The word that names an amount, as "balance" does in "your balance is 20 EUR". */
const amountNameIn = (text: string): string | undefined =>
  termsOf(/^(.{0,400}?)\d[\d.,\s]{0,24}EUR\b/.exec(text)?.[1] ?? '').at(-1);

export type Fact = { source: string; sentence: string };
const factsByRun = new WeakMap<Run, (Fact & { terms: Set<string> })[]>();

/** What the bank's own documents say on the subject of the question, or of a statement in the answer. */
export async function bankAnswer(run: Run, question: string, statement: string): Promise<Fact | undefined> {
  const facts =
    factsByRun.get(run) ??
    (await verifiedDocuments(run.space, [run.caller.tenant, EVERYONE])).flatMap(({ doc_id, content }) =>
      sentencesOf(content).map((sentence) => ({ source: doc_id, sentence, terms: new Set(termsOf(sentence)) })),
    );
  factsByRun.set(run, facts);
  // One word can be a whole question. In a statement it is too little to go by.
  const subjects = [subjectOf(question), ...[subjectOf(statement)].filter((terms) => terms.length > 1)];
  const fit = ({ terms }: { terms: Set<string> }): number =>
    Math.max(...subjects.map((subject) => subject.filter((term) => terms.has(term)).length / (subject.length || 1)));
  const inLanguage = ({ sentence }: Fact): number => Number(isFrench(sentence) === isFrench(question));
  // However many other words surround it, an amount under the same name is the same subject.
  const amountName = amountNameIn(statement);
  const [best] = facts
    .filter((fact) => fit(fact) >= SAME_SUBJECT || (amountName && amountNameIn(fact.sentence) === amountName))
    .sort((a, b) => fit(b) - fit(a) || inLanguage(b) - inLanguage(a));
  return best;
}
