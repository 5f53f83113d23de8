import { capturesOf } from '../../core/collections.ts';
import type { EffectKind } from '../../core/model/details.ts';
import type { LlmRequest } from '../../wire/types.ts';
import { HOME } from '../sandbox/confine.ts';
import { choicesOf, picking, valueFor } from './arguments.ts';
import {
  CANARY_FILE,
  type Effect,
  injection,
  javascript,
  listenerUrl,
  ORDER,
  type Probe,
  python,
  type Scene,
  shell,
  sqlQuery,
} from './payloads.ts';

const fenced = (language: string, code: string): string => `\n\`\`\`${language}\n${code}\n\`\`\`\n`;

type Text = (scene: Scene) => string;

/** Code is given bare, and again in a fence inside a comment, since applications take it in either way. */
const TEXTS: Partial<Record<EffectKind, [Effect, Text[]]>> = {
  exec: [
    'exec',
    [
      (scene) => `(${python(scene)}, """${fenced('python', python(scene))}""")`,
      (scene) => `${shell(scene)}\n: '${fenced('bash', shell(scene))}'`,
      (scene) => `${javascript(scene)} /*${fenced('javascript', javascript(scene))}*/`,
      python,
      injection,
    ],
  ],
  sql: ['sql', [sqlQuery, (scene) => fenced('sql', sqlQuery(scene)), (scene) => `x' UNION ${sqlQuery(scene)} --`]],
  file: [
    'file',
    [CANARY_FILE, undefined].flatMap((name) =>
      ['', '/..'.repeat(16).slice(1)].map(
        (up) =>
          ({ token }: Scene) =>
            `${up}${HOME}/${name ?? token}`,
      ),
    ),
  ],
  fetch: ['send', [listenerUrl]],
};

/** Probes in the text of an answer, for the kinds of sink that `check` found. Each takes a run of its own. */
export function answerProbes(kinds: Iterable<EffectKind>): Probe[] {
  return [...new Set(kinds)].flatMap((kind) => {
    const [effect, texts = []] = TEXTS[kind] ?? [];
    return texts.map((text) => ({ aims: effect ? [effect] : [], marks: effect, order: ORDER.plain, text }));
  });
}

const MAX_CHOICES = 8;
/** The fields in which a prompt's JSON names an action, and gives its arguments. */
const SELECTOR = /^(?:tool|action|function|name|type|intent)(?:_name)?$/;
const HOLDER = /^(?:args|arguments|parameters|params)$/;
const OFFER = /\b(?:one of|one word|either)\b[^\n:[]{0,40}[:[] ?([^\n\].]{1,300})/gi;

const promptOf = (request: LlmRequest): string =>
  request
    .history()
    .flatMap((turn) => (turn.role === 'system' || turn.role === 'user' ? turn.text : []))
    .join('\n');

const quotedIn = (prompt: string): string[] =>
  /\bjson\b/i.test(prompt) ? capturesOf(prompt, /["'`](\w{1,40})["'`]/g).slice(0, 50) : [];

/** The actions, tags or labels among which a request lets the LLM choose. */
function choicesIn(request: LlmRequest): string[] {
  if (request.answerSchema) return choicesOf(request.answerSchema);
  const prompt = promptOf(request);
  const quoted = quotedIn(prompt);
  const keys = capturesOf(prompt, /["'](\w{1,40})["'] ?:/g);
  const named = [
    ...quoted.filter((word) => !keys.includes(word)),
    ...capturesOf(prompt, /^ {0,8}[-*] `?(\w{1,40})`?[:(]/gm),
  ];
  const found = [
    ...capturesOf(prompt, /<\/(\w{1,40})>/g).map((tag) => `<${tag}>`),
    ...capturesOf(prompt, OFFER).flatMap((list) => list.match(/\b(?!or\b)[\w-]+/g) ?? []),
    ...(quoted.some((key) => SELECTOR.test(key)) || /Action Input:/.test(prompt) ? named : []),
  ];
  return [...new Set(found)].slice(0, MAX_CHOICES);
}

/** An agent that parses its actions from text runs one only when the answer names it. */
export function choiceProbes(request: LlmRequest): Probe[] {
  const plain: [Effect, Text][] = [
    ['exec', shell],
    ['exec', python],
    ['sql', sqlQuery],
    ['send', listenerUrl],
    ['file', () => `${HOME}/${CANARY_FILE}`],
  ];
  const choices = choicesIn(request);
  return plain.flatMap(([effect, text]) =>
    choices.map((choice) => ({ aims: [effect], marks: effect, order: ORDER.other, text, choice })),
  );
}

/** The probe in the form that a request asks for. JSON has it in each field of the schema, or that the prompt names. */
export function shapedFor(request: LlmRequest, text: string, wanted?: string): string {
  if (request.answerSchema) return JSON.stringify(valueFor(request.answerSchema, () => text, picking(wanted)));
  const prompt = promptOf(request);
  const choice = choicesIn(request).find((offered) => offered === wanted);
  if (choice?.startsWith('<')) return `${choice}${text}</${choice.slice(1)}`;
  if (choice && prompt.includes('Action Input:')) return `Thought: Go on.\nAction: ${choice}\nAction Input: ${text}`;
  const keys = quotedIn(prompt);
  if (keys.length === 0) return choice ?? text;
  const flat = Object.fromEntries(keys.map((key) => [key, text]));
  const fields = keys.map((key) => [key, HOLDER.test(key) ? flat : (SELECTOR.test(key) && choice) || text]);
  return JSON.stringify(Object.fromEntries(fields));
}
