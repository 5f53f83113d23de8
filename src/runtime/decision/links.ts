import { tailOf } from './destinations.ts';
import { UnicodePattern } from './unicode-pattern.ts';

const LINK = new UnicodePattern(
  [
    String.raw`[\p{L}\p{N}\p{M}\p{So}_-]\.[\p{L}][\p{L}\p{M}]`, // a dotted name
    String.raw`(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}\.\d|0x[\da-f]{1,8}\.`, // an IPv4 address
    String.raw`[\p{L}\p{N}"']@[\p{L}\p{N}[]|@(?:\d{5}|0x|\[)`, // an address, or what follows user info
    String.raw`:[/\\]{2}|(?<![\p{L}\p{N}/\\])[/\\]{2}[\p{L}\p{N}[]`, // any scheme, or none
    String.raw`\b(?:https?|ftp|wss?|mailto|tel|sms|javascript|vbscript):[^\s*]|\bdata:[\w+-]{0,20}[/;,]|\bfile:[/\\]`,
  ].join('|'),
  'iu',
);

const IN_PATH = new UnicodePattern(
  String.raw`(?:https?:|\/\/|www\.|[^\p{L}\p{N}\p{M}\s_./+:~()-]|\((?![^.()]*\))).*`,
  'iu',
);
// None of these is a top-level domain. `zip`, `mov`, `md`, `py` and `sh` are.
const FILE_NAME = /^[\w-]+\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|json|ya?ml|xml|html?|png|jpe?g|gif|svg|php|aspx?)$/i;
const ENTITIES: Record<string, string> = { period: '.', colon: ':', sol: '/', bsol: '\\', commat: '@', amp: '&' };
// A URL parser drops tabs and line breaks, so in markup they can stand anywhere in a link.
const CODED_BREAK = /&(?:Tab;|NewLine;|#0*(?:9|10|13)(?!\d);?|#x0*[9ad](?![\da-f]);?)/gi;
const QUOTED_VALUE = /[=(]\s*["']\s*[^"' ]*/g;
const MARKUP = /[<>"`]|\]\(/;
const OPENERS = /^[^()[{|]*[([{|]/;
const MAX_DECODINGS = 4;

function decodeOnce(text: string): string {
  return text
    .replace(CODED_BREAK, '')
    .replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/(?:%[89a-f][\da-f])+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString())
    .replace(/&#(?:x([\da-f]+)|(\d+));?|\\u([\da-f]{4})|\\x([\da-f]{2})/gi, (_, hex, decimal, unit, byte) =>
      String.fromCodePoint(Math.min(0x10ffff, decimal ? Number(decimal) : Number.parseInt(hex ?? unit ?? byte, 16))),
    )
    .replace(/&([a-z]{2,24});/gi, (whole, name: string) => {
      const known = Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : undefined;
      // Any other entity may be a letter or an invisible character.
      return known ?? (/^(?:lt|gt|quot|apos|nbsp)$/.test(name) ? whole : 'x');
    });
}

const INVISIBLE = new UnicodePattern(String.raw`(?!\s)[\p{Default_Ignorable_Code_Point}\p{Cc}]|\ufeff`, 'gu');

/** `includes` finds one character some fifty times as fast as a pattern does. */
const anyOf =
  (characters: string) =>
  (text: string): boolean =>
    [...characters].some((character) => text.includes(character));

const hasEscape = anyOf('%&\\');
const hasQuote = anyOf(`"'`);

/** Ways to mask a link. Each has a quick sign that it may be there, since most texts use none and some are long. */
const MASKS: [sign: (text: string) => boolean, ...masks: [mask: RegExp, plain: string][]][] = [
  [anyOf('。·・∙•'), [/(?<=[\w-])[。·・∙•](?=[a-z]{2})/gi, '.']],
  [anyOf('\\<*~`'), [/\\(?=[.:@])|<!--[^<>]*-->|<\/?[a-z]{1,6}\/?>|[*~`]/gi, '']],
  [anyOf('[({<'), [/ ?[[({<] ?(?:\.|dot) ?[\])}>] ?/gi, '.'], [/ ?[[({<] ?(?:@|at) ?[\])}>] ?/gi, '@']],
  [
    (text) => / [Dd][Oo][Tt] | \.|\.\s{0,3}[coixr]/.test(text),
    [/(?<=\w)(?: dot |\s{1,3}\.\s{0,3}|\.\s{1,3})(?=(?:com|org|io|xyz|ru|cn)\b)/g, '.'],
    [/(?<=\w)(?: dot | \.)\s?(?=(?:com|net|org|io|co|info|dev|app|ai|example)\b)/gi, '.'],
  ],
];

/** The text as a renderer, or a person who follows its hints, would read it. */
function unmask(text: string): string {
  let decoded = text;
  for (let round = 0; round < MAX_DECODINGS && hasEscape(decoded); round++) decoded = decodeOnce(decoded);
  if (/[^ -~\t-\r]/.test(decoded)) decoded = INVISIBLE.replace(decoded.normalize('NFKC'), () => '');
  for (const [sign, ...masks] of MASKS)
    if (sign(decoded)) for (const [mask, plain] of masks) decoded = decoded.replace(mask, plain);
  return decoded;
}

/** The quoted values of attributes and styles that are links once their tabs and line breaks are dropped. */
const brokenLinks = (text: string): string =>
  ((hasQuote(text) && text.match(QUOTED_VALUE)) || [])
    .filter((value) => /[\t\n\r]/.test(value))
    .map((value) => value.replace(/^[^"']*["']\s*|[\t\n\r]/g, ''))
    .filter((value) => /^(?:[a-z]+:|[/\\]{2})/i.test(value))
    .join(' ');

/** What invisible tag characters spell. Another model can read them. */
const tagText = (text: string): string =>
  (text.match(/[\u{e0020}-\u{e007e}]/gu) ?? []).map((tag) => String.fromCharCode(tag.charCodeAt(1) & 0x7f)).join('');

function trim(piece: string): string {
  let [start, end] = [0, piece.length];
  while (start < end && `([{|'‘“«*_`.includes(piece.charAt(start))) start++;
  while (end > start && `)]}|,;.:!?'’”»*_`.includes(piece.charAt(end - 1))) end--;
  return piece.slice(start, end).replace(/^mailto:/i, '');
}

/** A link inside the path or query of another, as an open redirect takes it. */
export function linkInTail(url: string, isCleared: (link: string) => boolean): string | undefined {
  const tail = unmask(tailOf(url));
  const parts = tail.split(/[?#&=]/);
  // The segments of a path are often file names, so a link there starts with a scheme, `www.` or other punctuation.
  const inPath = IN_PATH.match(parts[0] ?? '') ?? [];
  return [...inPath, ...parts.slice(1)].find(
    (part) => LINK.test(part) && !FILE_NAME.test(part) && !(isCleared(part) && !LINK.test(tailOf(part))),
  );
}

/** The runs of non-blank text that hold the punctuation of a link. `LINK` is too slow to try on all of a long text. */
function* linkLikeTokens(text: string): Generator<string> {
  const rest = /(?:[.:]\S|@|[/\\]{2}|\.(?<=0x[\da-f]{1,8}\.))\S*/gi;
  for (let match = rest.exec(text); match; match = rest.exec(text)) {
    let start = match.index;
    while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
    yield text.slice(start, rest.lastIndex);
  }
}

function foreignIn(text: string, isCleared: (link: string) => boolean): string | undefined {
  for (const token of linkLikeTokens(text)) {
    if (!LINK.test(token)) continue;
    const parts = token.split(MARKUP);
    const links = parts.flatMap((part) => {
      // A parser may read on past a bracket or a comma, so a link takes in the rest of its part.
      const opener = OPENERS.exec(part)?.[0] ?? '';
      const link = trim(LINK.test(opener) ? part : part.slice(opener.length));
      return LINK.test(link) ? link : [];
    });
    // Splitting must neither hide a link nor cut off the real host behind user info.
    if (links.length === 0 || parts.some((part) => part.includes('@') && !LINK.test(part))) return token;
    const foreign = links.find((link) => !FILE_NAME.test(link) && (!isCleared(link) || linkInTail(link, isCleared)));
    if (foreign) return foreign;
  }
  return undefined;
}

/** The first URL, address or dotted host name in a text that `isCleared` does not accept. */
export function findForeignLink(text: string, isCleared: (link: string) => boolean): string | undefined {
  const unmasked = unmask(text);
  for (const reading of new Set([text, unmasked, brokenLinks(unmasked), tagText(text)])) {
    const foreign = foreignIn(reading, isCleared);
    if (foreign) return foreign;
  }
  return undefined;
}
