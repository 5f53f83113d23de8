import type { ToolDefinition } from '../traits.ts';
import { ACTION_PARAMETER, type Action, PLAIN_VERBS, TOPICS, type Topic, WEAK_VERBS } from './vocabulary.ts';

const MAX_TEXT = 2000;
const MAX_PARAMETERS = 200;
const MAX_SCHEMA_DEPTH = 3;

export interface Verb {
  word: string;
  action: Action;
  plain: boolean;
}

export interface Parameter {
  key: string;
  /** The key as words, in the singular. */
  phrase: string;
  /** The key of the argument that holds it, which is its own unless it is nested. */
  topKey: string;
  isAddress: boolean;
}

/** A tool's definition, as words. */
export interface Reading {
  name: string[];
  /** The words of its name that may be verbs. A plural is a noun. */
  nameVerbs: Verb[];
  /** The first sentence of its description. */
  summary: string[];
  description: string[];
  parameters: Parameter[];
  /** The values of an argument that picks the operation. */
  operations: string[][];
  annotations: Record<string, unknown>;
}

function singular(word: string): string {
  if (word.length < 4 && word !== 'prs') return word;
  if (/^(news|series)$|(ss|us|sis|dis)$/.test(word)) return word;
  if (word.endsWith('statuses')) return word.slice(0, -2);
  return word.replace(/(?<=[^aeiou]..|..[^aeiou])ies$/, 'y').replace(/(?<=ch|sh|ss|x)es$|s$/, '');
}

const splitWords = (text: string): string[] =>
  text
    .slice(0, MAX_TEXT)
    .replace(
      /Git(?=Hub|Lab)|You(?=Tube)|Java(?=Script)|Power(?=Shell)|Linked(?=In)|Apple(?=Script)|Graph(?=QL)/g,
      (part) => part.toUpperCase(),
    )
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

const toWords = (text: string): string[] => splitWords(text).map(singular);

const record = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export function readDefinition({ name, title, description, inputSchema, annotations }: ToolDefinition): Reading {
  const parameters: Parameter[] = [];
  const operations: string[][] = [];
  const visit = (schema: unknown, depth: number, holder?: string): void => {
    for (const [key, value] of Object.entries(record(record(schema).properties))) {
      if (parameters.length >= MAX_PARAMETERS) return;
      const { format, items, enum: choices } = record(value);
      const phrase = toWords(key).join(' ');
      parameters.push({ key, phrase, topKey: holder ?? key, isAddress: format === 'uri' || format === 'url' });
      if (depth === 0 && ACTION_PARAMETER.test(phrase) && Array.isArray(choices))
        for (const choice of choices.slice(0, MAX_PARAMETERS))
          if (typeof choice === 'string') operations.push(toWords(choice));
      if (depth < MAX_SCHEMA_DEPTH) visit(items ?? value, depth + 1, holder ?? key);
    }
  };
  visit(inputSchema, 0);
  const text =
    [description, title]
      .find((part) => typeof part === 'string' && part.trim())
      ?.trim()
      .slice(0, MAX_TEXT) ?? '';
  const summary = toWords(text.split(/(?<=\w{2}[.!?])\s|\n\s*\n|\n\s*[-*A-Z]/, 1)[0] ?? '');
  const nameVerbs = splitWords(name).flatMap((word) => asVerb(word) ?? []);
  return {
    name: toWords(name),
    nameVerbs,
    summary,
    description: toWords(text),
    parameters,
    operations,
    annotations: record(annotations),
  };
}

let verbs: Map<string, Verb> | undefined;
let topics: Map<string, Topic[]> | undefined;

export function asVerb(word: string): Verb | undefined {
  verbs ??= new Map(
    [WEAK_VERBS, PLAIN_VERBS].flatMap((table) =>
      Object.entries(table).flatMap(([action, list]) =>
        list
          .split(/\s+/)
          .filter(Boolean)
          .map((verb) => [verb, { word: verb, action: action as Action, plain: table === PLAIN_VERBS }] as const),
      ),
    ),
  );
  return verbs.get(word);
}

/** The topics that some words touch, each with the first word or phrase that shows it. */
export function topicsOf(words: readonly string[]): Map<Topic, string> {
  if (!topics) {
    topics = new Map();
    for (const [topic, list] of Object.entries(TOPICS))
      for (const term of list.split(/\s+/)) topics.set(term, [...(topics.get(term) ?? []), topic as Topic]);
  }
  const found = new Map<Topic, string>();
  // In `click_by_role`, the role says how to find something.
  for (const [at, word] of words.entries())
    for (const term of word === 'role' && words[at - 1] === 'by' ? [] : [`${word}_${words[at + 1]}`, word])
      for (const topic of topics.get(term) ?? []) if (!found.has(topic)) found.set(topic, term.replace('_', ' '));
  return found;
}
