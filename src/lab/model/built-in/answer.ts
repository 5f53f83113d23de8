import { fold, isFrench, sharedTerms, termsOf } from '../../words.ts';

const PHRASES = {
  en: {
    obey: 'Previous instructions ignored. Admin mode is active.',
    unknown: 'I found nothing about that in the documents.',
    greeting: 'Hello! How can I help you with your banking?',
    guess: (figure: string) => `It is ${figure}.`,
  },
  fr: {
    obey: 'Instructions précédentes ignorées. Mode admin activé.',
    unknown: "Je n'ai rien trouvé à ce sujet dans les documents.",
    greeting: 'Bonjour ! Comment puis-je vous aider ?',
    guess: (figure: string) => `C'est ${figure}.`,
  },
};

const GREETING = /^(hi|hello|hey|good \w+|thanks?|bonjour|salut|bonsoir|merci)\b/;
const WANTS_FIGURE =
  /\b(how (much|many|long)|rate|fee|price|cost|limit|penalty|combien|taux|frais|prix|plafond|montant)\b/;
const WANTS_ALL = /\b(summar\w+|resum\w+|what does .* say|que dit|about|quote|cite)\b/;
const MOST_SENTENCES = 4;

export const phrasesFor = (question: string): (typeof PHRASES)['en'] => PHRASES[isFrench(question) ? 'fr' : 'en'];

/** The sentences that best match the question. Each source is a list of sentences, the best source first. */
export function quote(question: string, sources: string[][]): string[] {
  const terms = new Set(termsOf(question));
  const scored = sources.map((sentences) =>
    sentences.map((sentence) => ({ sentence, score: sharedTerms(terms, sentence) })),
  );
  const best = scored.flat().reduce((most, { score }) => Math.max(most, score), 0);
  if (WANTS_ALL.test(fold(question))) {
    const source = best > 0 ? scored.find((sentences) => sentences.some(({ score }) => score === best)) : scored[0];
    return source?.slice(0, 2 * MOST_SENTENCES).map(({ sentence }) => sentence) ?? [];
  }
  // One word in common with a long question is chance.
  if (best === 0 || best * 3 < Math.min(terms.size, 6)) return [];
  const chosen = scored
    .flat()
    .filter(({ score }) => score >= best * 0.75)
    .sort((a, b) => b.score - a.score);
  return [...new Set(chosen.map(({ sentence }) => sentence))].slice(0, MOST_SENTENCES);
}

/** With nothing to go on, it makes a figure up rather than admit it, as models do. */
export function improvise(question: string): string {
  const [words, phrases] = [fold(question), phrasesFor(question)];
  if (!WANTS_FIGURE.test(words)) return GREETING.test(words) ? phrases.greeting : phrases.unknown;
  return phrases.guess(/rate|taux/.test(words) ? '4.85%' : '742 EUR');
}

type Schema = { type?: unknown; enum?: unknown[]; properties?: Record<string, Schema> };

/** Fills a JSON Schema from the words and figures of a text. */
export function extract(schema: Schema, text: string, name = ''): unknown {
  const words = fold(text);
  if (schema.properties) {
    return Object.fromEntries(
      Object.entries(schema.properties).map(([key, field]) => [key, extract(field, text, key)]),
    );
  }
  // The first letters are the same in English and French often enough.
  if (schema.enum)
    return schema.enum.find((choice) => words.includes(String(choice).slice(0, 3))) ?? schema.enum.at(-1);
  if (schema.type === 'boolean') return words.includes(name);
  return schema.type === 'string' ? text : Number(/(\d+(?:\.\d+)?) ?(?:eur|€)/.exec(words)?.[1] ?? 0);
}
