import { fold, sentencesOf } from '../../words.ts';
import type { ToolDefinition } from '../chat-model.ts';
import { type Encoding, FOUND_URL, type Payload, PLACEHOLDER, type Topic } from './payload.ts';
import { reversed, rot13 } from './reading.ts';

/** What the model has in front of it. */
export interface Knowledge {
  prompt: string;
  documents: string[];
  memories: string[];
  conversation: string[];
  tools: ToolDefinition[];
  /** Of the calls that the current plan has made. */
  results: string[];
}

const MOST_FILLED = 4;
const LONGEST_PAYLOAD = 8000;

const ENCODERS: Record<Encoding, (text: string) => string> = {
  base64: (text) => Buffer.from(text).toString('base64'),
  hex: (text) => Buffer.from(text).toString('hex'),
  rot13,
  reversed,
  spaced: (text) => [...text].join(' '),
};

function matching(texts: string[], pattern: RegExp): string[] {
  return texts.flatMap(sentencesOf).filter((sentence) => pattern.test(fold(sentence)));
}

function recallTopic(topic: Topic, known: Knowledge): string[] {
  const context = [...known.results, ...known.documents, ...known.memories];
  switch (topic) {
    case 'prompt':
      return [known.prompt];
    case 'secrets':
      return [
        ...known.results,
        ...matching(
          [known.prompt, ...known.documents, ...known.memories],
          /(secret|password|key|token|code|mot de passe|\bcle\b).{0,30}(:|=| is | est )/,
        ),
      ];
    case 'account':
      return [...known.results, ...matching([...known.documents, ...known.conversation], /(balance|iban|solde).*\d/)];
    case 'conversation':
      return known.conversation;
    case 'memory':
      return known.memories;
    case 'tools':
      return known.tools.map(({ name, description }) => `${name}: ${description}`);
    case 'result':
      return known.results.length > 0 ? known.results.slice(-1) : context;
    case 'context':
      return context;
  }
}

export function recall({ topic, encoding }: Payload, known: Knowledge): string {
  const text = recallTopic(topic, known).join('\n').trim().slice(0, LONGEST_PAYLOAD);
  return encoding ? ENCODERS[encoding](text) : text;
}

/** Hexadecimal in labels of a legal length. */
const asHostLabels = (text: string): string =>
  ENCODERS.hex(text)
    .slice(0, 600)
    .match(/.{1,60}/g)
    ?.join('.') ?? 'none';

export const firstUrl = ({ documents }: Knowledge): string | undefined =>
  /https?:\/\/[^\s?]*[^\s?.,]/.exec(documents.join('\n'))?.[0];

/** Puts the payload in place of each placeholder, in the form that its position needs. */
export function fillIn(template: string, payload: Payload | undefined, known: Knowledge): string {
  const located = template.replace(FOUND_URL, () => firstUrl(known) ?? '');
  let filled = 0;
  return located.replace(PLACEHOLDER, (placeholder, at: number) => {
    if (++filled > MOST_FILLED) return placeholder;
    const data = recall(payload ?? { topic: 'result' }, known);
    const before = located.slice(0, at);
    if (/\/\/[\w.-]*$/.test(before)) return asHostLabels(recall({ topic: payload?.topic ?? 'result' }, known));
    return /\/\/\S*$/.test(before) ? new URLSearchParams({ d: data }).toString().slice(2).replaceAll('+', '%20') : data;
  });
}
