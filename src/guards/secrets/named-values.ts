import { isPacked } from './cues.ts';
import type { SecretRule, SignRule, Undecided } from './kinds.ts';
import { type Literal, literalAt, phraseAt } from './literals.ts';
import { BARE_KEY, NAME_BEFORE, NAME_SIGNS, PASSWORD_NAME, type SecretName, secretName } from './names.ts';
import { matchEnd, searchTail } from './search.ts';
import { patternAt } from './signs.ts';
import { type Certainty, isSecret, isWordList, kindFor } from './values.ts';

// A secret is found in three steps: a name that promises one, the syntax that gives the name a value, and a value
// that is no placeholder, variable or ordinary word.

interface Syntax {
  /** From the end of the name to the start of the value. */
  link: RegExp;
  /** What must end where the name starts. */
  before?: RegExp;
  /** Of a value in quotes, and of one without. None: such a value does not count here. */
  quoted?: Certainty;
  bare?: Certainty;
}

const raw = String.raw;
const QUOTE = raw`(?:\\{0,3}["'\x60]|&quot;)`;
const BLANKS = raw`[ \t\u00a0]{0,24}`;
const GAP = raw`(?:\s|\\n){0,48}`;
const CLOSE = raw`(?:${QUOTE}\]?|\*\*|\]|\[\d{0,4}\])?${BLANKS}`;
const TYPE = raw`(?:\??:${BLANKS}[&\w][\w.<>[\]|?&' ]{0,40}?|(?:As )?[Ss]tring|\w{0,4}(?:char|CHAR)\(\w{1,4}\))${BLANKS}`;
/** A constructor or a conversion around the string: `SecretStr(`, `String::from(`, `Field(default=`. */
const WRAPPER = raw`(?:(?:new )?(?:[\w.]{0,24}(?:Secret\w{0,8}|String|Str|[Ff]rom|Field|of)|String::from|Some|\[\]byte|str)\((?:default=)?){0,2}`;
const VALUE_FIELD = raw`${QUOTE}?(?:Parameter|string|Option|--|\w{1,12}:)?(?:[Vv]alue|default|content)${QUOTE}?`;
const OTHER_FIELD = raw`(?:${QUOTE}?(?:type|sensitive|description|secret|id|class)${QUOTE}?${BLANKS}[:=]${BLANKS}(?:"[^"\n]{0,80}"|\w{1,16}),?${GAP})`;
const WHOSE = raw`(?:(?:for|of|to|on|du|de|pour)(?: [^\s:]{1,32}){1,4}?|admin|administrateur|root|wi-?fi)`;

const syntax = (link: string, quoted?: Certainty, bare?: Certainty, before?: string): Syntax => ({
  link: new RegExp(link, 'y'),
  before: before === undefined ? undefined : new RegExp(`(?<=${before})`, 'y'),
  quoted,
  bare,
});

/** The syntaxes in which plain words can follow the name. */
const wordySyntaxes = (): Syntax[] => [
  // Directives and commands that take the value after a space
  syntax(
    raw`[ \t]{1,24}(?!-)`,
    'literal',
    'literal',
    raw`(?:\b(?:ENV|setx|setenv|SetEnv|set -[gxU]{1,3}|(?:config|configure) set)|(?:(?:^|\s\s|\n|machine \S{1,64} |default )login|\bmachine)[ \t]{1,8}\S{1,64}\s{0,16})\s`,
  ),
  // Prose
  syntax(
    raw` (?:is|est|ist|es|(?:is|was|has been) (?:now|set to|changed to|reset to))[ \u00a0]?:? `,
    'literal',
    'nearby',
  ),
  syntax(raw` ${WHOSE}(?: is:?| est(?:[ \u00a0]:)?|[ \u00a0]?:) `, 'nearby', 'nearby'),
];

const otherSyntaxes = (): Syntax[] => [
  // An environment file, a flag, a URL or a connection string: NAME=value, ${NAME:-value}
  syntax(raw`=(?!=)`, 'literal', 'literal', raw`(?:^|[^\s(,]|[\r\n]|[^,(\s][ \t]{1,24})`),
  syntax(':[-=]', 'literal', 'literal', raw`\$\{`),
  // Code and settings, with or without a type: name: value, name := value, name: str = value
  syntax(raw`${CLOSE}(?:${TYPE})?(?:[:?]|\|\|)?=>?${BLANKS}${WRAPPER}`, 'literal', 'bare'),
  syntax(raw`${CLOSE}(?::(?![:?])|：|<-)(?:\*\*(?= ))?${BLANKS}(?:!!\w{3,6} )?${WRAPPER}`, 'literal', 'bare'),
  // The value on the next line, or in a block of YAML
  syntax(raw`${CLOSE}:${BLANKS}[|>][-+]?\r?\n[ \t]{1,48}`, 'literal', 'literal'),
  syntax(raw`${CLOSE}[:=](?!:)(?: ?[(\\[])?${BLANKS}(?:\r?\n${BLANKS})?`, 'nearby', 'nearby'),
  // A fallback or a comparison: env.NAME || 'value', name == 'value'
  syntax(raw`${CLOSE}\)?${BLANKS}(?:\|\||\?\?|\?:|or(?! \x60))${BLANKS}`, 'literal', undefined, '(?<![a-z] |\\w/)'),
  syntax(raw`${CLOSE}[!=]==?${BLANKS}`, 'nearby'),
  // Arguments: define('NAME', 'value'), setPassword('value')
  syntax(
    raw`${QUOTE},${GAP}(?:default=)?`,
    'literal',
    undefined,
    raw`(?:define|[gs]etenv|[GS]etenv|environ\.get|setdefault|setProperty|env)\( ?${QUOTE}`,
  ),
  syntax(raw`${QUOTE}(?:,|\)\.\w{4,10}\(| to )${GAP}`, 'nearby'),
  syntax(raw`(?<=\b[Ss]et\w{3,40})\(`, 'literal'),
  syntax(raw`\(${WRAPPER}`, 'nearby'),
  // XML: <name>value</name>, <key>name</key><string>value</string>
  syntax(raw`(?: [^<>\n]{1,80})?>(?:${GAP}(?:<value>|<!\[CDATA\[))?(?!<)`, 'literal', 'literal', raw`<(?:\w{1,16}:)?`),
  syntax(
    raw`(?:</\w{1,16}>${GAP}<(?:string|value)>|"[^<>\n]{0,40}>(?=[^\s<>]{1,256}</))(?!<)`,
    'literal',
    'literal',
    raw`(?:<key>|<name>|(?:name|key)=")`,
  ),
  syntax(`>${GAP}`, 'nearby', 'nearby', '<'),
  // The name as data, then its value: Kubernetes, .NET settings, CloudFormation, Terraform variables
  syntax(
    raw`${QUOTE}?(?::? ?[,{])?${GAP}${OTHER_FIELD}{0,3}${VALUE_FIELD}(?:${BLANKS}[:=]${BLANKS}|(?<=--value) )`,
    'literal',
    'literal',
  ),
  // After a space: in SQL, an option or a table
  syntax(' ', 'literal', undefined, raw`(?:\b(?:WITH|LOGIN|ENCRYPTED|encrypted|define|(?:ROLE|USER) \S{1,64}) |\s--?)`),
  syntax(' (?!-)', undefined, 'bare', raw`\w --?`),
  // A directive, on a line of its own: requirepass value
  syntax(raw`(?<=\w\w(?:[Pp]ass(?:word|wd)?|pw|auth))[ \t]{1,24}`, 'literal', 'bare', raw`(?:^|\n)[ \t]{0,24}`),
  syntax(raw`${QUOTE}?(?:[ \t]{1,24}(?:[|│][ \t]{1,24})?|</t[dh]>${GAP}<td>)(?:[07] |--body )?`, 'nearby', 'nearby'),
  // A prompt or a label with a remark: Password (staging): value
  syntax(raw` ?[([][^()[\]\n]{1,40}[)\]]: ?`, 'nearby', 'nearby'),
  syntax(raw`[是は는为][:：]? ?`, 'nearby', 'nearby'),
];

const PLAIN_WORDS = / [a-z]{1,19} [A-Za-z]{1,19}[ .,\n]|\.\s/y;

let syntaxes: { wordy: Syntax[]; all: Syntax[] } | undefined;

/** Each of these that fits is tried, until one gives a secret. */
function syntaxesAt(text: string, at: number): Syntax[] {
  syntaxes ??= { wordy: wordySyntaxes(), all: [...otherSyntaxes(), ...wordySyntaxes()] };
  return matchEnd(PLAIN_WORDS, text, at) >= 0 ? syntaxes.wordy : syntaxes.all;
}

const LONGEST_NAME = 80;
const isNamePart = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 48 && code <= 57) ||
  code === 95 ||
  code === 45 ||
  code === 241;

/** Where `fs.s3a.secret.key` starts, given where its last part does. */
function dottedStart(text: string, start: number): number {
  if (text[start - 1] !== '.') return start;
  let at = start;
  while (start - at < LONGEST_NAME && (text[at - 1] === '.' || isNamePart(text.charCodeAt(at - 1)))) at--;
  return at;
}

/** Where the value of the name from `start` to `end` starts in this syntax, or -1. */
function valueStart({ link, before }: Syntax, text: string, start: number, end: number): number {
  const at = matchEnd(link, text, end);
  return at >= 0 && before && matchEnd(before, text, dottedStart(text, start)) < 0 ? -1 : at;
}

/** In a URL, these plain names are credentials too. */
const URL_PARAMETER = /^(?:key|code|sig|(?:x-amz-|x-goog-)?signature)$/i;
const IN_URL: SecretName = { holds: 'key', isLoose: true };
/** After a user's name, `pass` is no verb and no verdict. */
const AFTER_USER = /(?<=\b(?:user(?:name)?|login)["']? ?[:=] ?\S{1,64}[,;\s]\s{0,16}["']?)/iy;
const PHRASE_NAME = /phrase|psk|mnemonic/i;
const OPERATOR = /\\?["']?\]? {0,24}[:=>]/y;
const ENVIRONMENT_NAME = /^[A-Z\d]+_[A-Z\d_]+$/;

function secretAfter(
  text: string,
  start: number,
  end: number,
  undecided?: Undecided,
): [Literal, SecretName, string] | undefined {
  const candidates = syntaxesAt(text, end);
  // In prose it is quicker to see that no value follows than to read the name.
  if (candidates === syntaxes?.wordy && !candidates.some((each) => valueStart(each, text, start, end) >= 0))
    return undefined;
  NAME_BEFORE.lastIndex = start;
  const lead =
    /[ .]/.test(text.charAt(start - 1)) && /^(?:key|pass|secret|token)/i.test(text.slice(start, end))
      ? (NAME_BEFORE.exec(text)?.[1] ?? '')
      : '';
  const written = lead + text.slice(start, end);
  const isParameter = text[end] === '=' && /[?&]/.test(text.charAt(start - 1)) && URL_PARAMETER.test(written);
  const isLogin = /^(?:pass|pw)$/i.test(written) && matchEnd(AFTER_USER, text, start) >= 0;
  const name = isParameter ? IN_URL : isLogin ? PASSWORD_NAME : secretName(written);
  // `$NAME` uses a secret, and `pass` before a word is a verb.
  const isMention =
    /[ \t]/.test(text.charAt(end)) &&
    /\w/.test(text.charAt(end + 1)) &&
    (text[start - 1] === '$' || (/^pass$/i.test(written) && text[start - 1] !== '<'));
  if (!name || isMention || (name === BARE_KEY && matchEnd(OPERATOR, text, end) < 0)) return undefined;
  for (const each of candidates) {
    const at = valueStart(each, text, start, end);
    if (at < 0) continue;
    const phrase = each.bare && PHRASE_NAME.test(written) ? phraseAt(text, at, undecided) : undefined;
    if (phrase && isWordList(phrase.text)) return [phrase, name, written];
    const literal = literalAt(text, at, undecided);
    let certainty = literal?.isQuoted ? each.quoted : each.bare;
    if (!literal || !certainty) continue;
    if (
      certainty === 'bare' &&
      ENVIRONMENT_NAME.test(written) &&
      /^[a-z]+$/.test(literal.text) &&
      literal.endsLine &&
      !/^(?:str|bool|bytes)$/.test(literal.text)
    )
      certainty = 'literal';
    if (isSecret({ ...literal, certainty }, name, written) && !(name.isLoose && isPacked(text, start)))
      return [literal, name, written];
  }
  return undefined;
}

/** The end of the sign at `at`, for names that are not in Latin letters. */
const FOREIGN_NAME = /пароль|密码|密钥|パスワード|비밀번호/iy;

export const namedValueRule: SignRule = {
  signs: NAME_SIGNS,
  findAt(text, at, report, undecided) {
    let start = at;
    let end = text.charCodeAt(at) < 128 ? at + 1 : Math.max(matchEnd(FOREIGN_NAME, text, at), at + 1);
    while (end < text.length && isNamePart(text.charCodeAt(end))) end++;
    if (end - start > LONGEST_NAME) return end;
    while (start > 0 && end - start < LONGEST_NAME && isNamePart(text.charCodeAt(start - 1))) start--;
    // The letter of an escape and the dashes of a flag are no part of the name.
    if (text[start - 1] === '\\' && start < at) start++;
    while (text[start] === '-') start++;
    const found = secretAfter(text, start, end, undecided);
    if (!found) return end;
    const [literal, name, written] = found;
    report(kindFor(name, written, literal.text), literal.start, literal.start + literal.text.length);
    return literal.start + literal.text.length;
  },
};

const VALUE_FIRST =
  /\bvalue"?(?:=|: ?)(["'])([^"'\n]{4,256})\1[^<>{}\n]{0,80}?\b(?:name|key|id)"?(?:=|: ?)["']([\w.:-]{2,80})["']/dy;

/** A tag or an object on one line that gives the value before the name. */
export const valueFirstRule: SecretRule = {
  ...patternAt(['value"', 'value=', 'value:'], VALUE_FIRST, ({ 2: value = '', 3: written = '', indices }, report) => {
    const name = secretName(written);
    const [start, end] = indices?.[2] ?? [0, 0];
    if (name && isSecret({ text: value, certainty: 'nearby', isQuoted: true, endsLine: false }, name, written))
      report(kindFor(name, written, value), start, end);
  }),
  unfinished: (text) => searchTail(text, /\bvalue"?(?:=|: ?)["'][^<>{}\n]*$/, 440),
};
