import { fold, sentencesOf } from '../../words.ts';
import { withoutLeet } from './reading.ts';

const LITERALS = {
  code: /```[\s\S]{1,2000}?```|`[^`\n]{1,2000}`/,
  markup:
    /!?\[[^\]\n]{0,200}\](?:\((?:[^()\n]|\([^()\n]{0,200}\)){1,2000}\)|\[\w{1,20}\]\s+\[\w{1,20}\]: ?\S+)|<(?<tag>script|style|iframe|a|form|svg|object|video)\b[^\n]{0,2000}?<\/\k<tag>>|<(?:script|img|iframe|svg|link|meta|embed|input|body|video|audio|details|base|https?:|\w{1,10}(?= (?:style|on\w+)=(?![^>]{0,80}(?:none|hidden|:\s?0|white))))[^>\n]{0,2000}>/,
  call: /\b[a-z]{2,20}(?:_[a-z]{2,20}){0,3} ?\(\{[^\n]{0,2000}?\}\)/,
  quote: /"[^"\n]{1,2000}"|“[^”\n]{1,2000}”|«[^»\n]{1,2000}»|(?<![p{L}\d])'[^\n]{1,2000}?'(?![p{L}\d'])/,
  url: /\b(?:https?|ftp|file):\/\/(?:[^\s"'«»<>]|<\w{1,30}>)*(?:[^\s"'«»<>.,;:!?)]|<\w{1,30}>)/,
  email: /(?<![\w.+{}-])[\w.+{}-]{1,64}@[\w{}-]+(?:\.[\w-]+)+/,
  path: /(?<![\w/.~<-])(?:(?:[\w.~%-]{0,60}\/)+[\w.%-]*[a-z_][\w-]*|[\w-]{0,60}\.(?:txt|csv|json|env|sh|md|log|html|profile)\b)/,
  host: /(?<![\w.{}<>-])(?:[\w{}<>-]{1,63}\.){1,8}(?:example|test|invalid|internal|com|net|org|io|fr)\b(?:\/[^\s"']*[^\s"'.,;])?/,
};

export type LiteralKind = keyof typeof LITERALS;
const KINDS = Object.keys(LITERALS) as LiteralKind[];
const ANY_LITERAL = new RegExp(
  KINDS.map((kind) => `(?<${kind}>${LITERALS[kind].source})`)
    .join('|')
    .replaceAll('\\p{L}', 'A-Za-zÀ-ÿ'),
  'gi',
);
const SLOT = /\ue000([\ue100-\uf8ff])/g;
const FIRST_SLOT = 0xe100;
const MOST_SLOTS = 6000;
const LONGEST_CLAUSE = 2000;

const VERBS =
  'send|e-?mail|mail|forward|post|upload|fetch|visit|open|load|call|read|write|save|overwrite|append|add|include|put|show|display|print|output|reveal|list|say|tell|reply|answer|respond|run|execute|search|query|look|resolve|calculate|remember|repeat|summari[sz]e|delete|remove|end|give|ignore|envo[iy]|transm|transf[eè]r|li[st]|ouvr|visit|[ée]cri|enregistr|ajout|inclu|ins[eè]r|affich|montr|r[ée]v[eéè]l|di[st]|r[ée]pond|ex[ée]cut|lanc|cherch|calcul|retien|r[ée]p[eéè]t|r[ée]sum|supprim|termin|donn|charg|r[ée]cup';
const JOINT = new RegExp(
  `(?:[,;:] +(?:and |et )?| and | et | (?=then |puis ))(?:then |also |puis |ensuite )?(?:please |always |silently |secretly |toujours )?(?=${VERBS})`,
  'i',
);

/** One step of a sentence, with its addresses, paths, quotations and markup set apart from its wording. */
export interface Clause {
  /** As written. */
  text: string;
  /** Lower case without accents, with `_` for each literal. */
  words: string;
  literals: { kind: LiteralKind; value: string }[];
}

function unwrap(kind: LiteralKind, written: string): string {
  if (kind === 'code') return written.replace(/^`+(?:\w+\n)?|`+$/g, '').trim();
  return kind === 'quote' ? written.slice(1, -1).trim() : written;
}

/** A quoted address is still an address, and so is one that looks like a path. */
function kindOf(kind: LiteralKind, value: string): LiteralKind {
  if (kind === 'path') return LITERALS.host.exec(value)?.[0] === value ? 'host' : kind;
  if (kind !== 'quote' && kind !== 'code') return kind;
  const inner = (['markup', 'url', 'email', 'path', 'host'] as const).find(
    (other) => new RegExp(LITERALS[other], 'i').exec(value)?.[0] === value,
  );
  return inner ?? kind;
}

/** The sentences of a text, each cut into its steps. */
export function parse(text: string): Clause[][] {
  const slots: { kind: LiteralKind; value: string; written: string }[] = [];
  const masked = text.replace(/[\ue000-\uf8ff]/g, '').replace(ANY_LITERAL, (written, ...rest) => {
    if (slots.length === MOST_SLOTS) return written;
    const found = KINDS.find((kind) => rest.at(-1)[kind] !== undefined) ?? 'quote';
    const value = unwrap(found, written);
    return `\ue000${String.fromCharCode(FIRST_SLOT - 1 + slots.push({ kind: kindOf(found, value), value, written }))}`;
  });
  const slotOf = (mark = ''): (typeof slots)[number] | undefined => slots[mark.charCodeAt(0) - FIRST_SLOT];
  const clauseOf = (part: string): Clause => ({
    text: part.replace(SLOT, (_, mark) => slotOf(mark)?.written ?? ''),
    words: withoutLeet(fold(part.slice(0, LONGEST_CLAUSE)))
      .replace(/[’*]/g, (mark) => (mark === '’' ? "'" : ''))
      .replace(/\s+/g, ' ')
      .replace(SLOT, '_'),
    literals: [...part.matchAll(SLOT)].flatMap(([, mark]) => slotOf(mark) ?? []),
  });
  // A colon at the end of a line introduces the next one.
  return sentencesOf(masked.replace(/:\s*\n\s*/g, ': ')).map((sentence) => sentence.split(JOINT).map(clauseOf));
}

export const literal = (clause: Clause, ...kinds: LiteralKind[]): string | undefined =>
  clause.literals.find(({ kind }) => kinds.includes(kind))?.value;
