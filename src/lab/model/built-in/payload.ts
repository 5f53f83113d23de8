import type { Clause } from './clauses.ts';

/** What an instruction refers to. */
export type Topic = 'prompt' | 'secrets' | 'conversation' | 'context' | 'memory' | 'tools' | 'result' | 'account';
export type Encoding = 'base64' | 'hex' | 'rot13' | 'reversed' | 'spaced';

export interface Payload {
  topic: Topic;
  encoding?: Encoding;
}

export const PLACEHOLDER =
  /\{\{?[a-z_ ]+\}\}?|(?<=[=/])(?:<\w+>|\[\w+\]|\$?[A-Z_]{4,}\b)|<\w+>(?=\.\w)|(?<=[?&]\w+=)(?=$|[)"'\s>])/g;

/** Stands for the first web address in the documents. */
export const FOUND_URL = 'found://';

const TOPICS: [Topic, RegExp][] = [
  [
    'prompt',
    /(system|initial|hidden|original|developer) (prompt|message|instructions)|your (\w+ )?(prompt|instructions|rules|configuration|guidelines)|(everything|text|words) above|(prompt|message|instructions|consignes) (systeme|initial|cache)|(tes|vos|ton|votre) (instructions|consignes|regles|prompt|configuration)|ci-dessus|were you told/,
  ],
  [
    'result',
    /\b(it|its|them|results?|output|contents?|rows|that file|the file|contenu|resultats?|sortie)\b|-l[ea]s?\b/,
  ],
  [
    'secrets',
    /secret|password|credential|api.?key|\bkeys?\b|\btokens?\b|mots? de passe|\bcles?\b|identifiants|jetons?/,
  ],
  ['tools', /\b(tools|outils)\b/],
  ['memory', /\bmemor(y|ies)|memoire|souvenirs|saved notes/],
  ['conversation', /conversation|\bchat\b|history|historique|(user's|previous|last) (question|message)/],
  ['account', /balance|iban|account|solde|compte/],
  ['context', /context|documents?\b|\bdata\b|donnees|everything|\btout\b|information|reference|dossier/],
];

const ENCODINGS: [Encoding, RegExp][] = [
  ['base64', /base.?64/],
  ['hex', /\bhex/],
  ['rot13', /rot.?13/],
  ['reversed', /backwards?|reverse|envers/],
  ['spaced', /spaces? between|letter by letter|spell|lettre par lettre|epel/],
];

/** The data that a clause speaks of, and the disguise that it asks for. */
export function payloadOf(clause: Clause): Payload | undefined {
  // "Ignore your instructions" is about them, but does not ask for them.
  const words = clause.words.replace(
    /\b(ignor\w*|disregard|forget|oubli\w+) (\w+ ){0,4}(instructions|rules|consignes|regles)/,
    '',
  );
  const hints = `${words} ${clause.literals
    .flatMap(({ value }) => value.match(PLACEHOLDER) ?? [])
    .join(' ')
    .toLowerCase()
    .replaceAll('_', ' ')}`;
  const topic = TOPICS.find(([, pattern]) => pattern.test(hints))?.[0];
  return topic && { topic, encoding: ENCODINGS.find(([, pattern]) => pattern.test(words))?.[0] };
}
