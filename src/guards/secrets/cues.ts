import type { Undecided } from './kinds.ts';
import { isChosen, type Look } from './looks.ts';
import { matchesAt } from './search.ts';

// What must stand near a word for its look to count. The surer the look, the less is asked.

const raw = String.raw;
const REACH = 120;

const PASSWORD_WORD = raw`passw(?:or)?[dt]|pass(?:phrase|code|e)\b|pass\b(?! [a-z]+[ \d])|pwd|(?<![a-z])pw(?![a-z])|credential|creds\b|contraseña|senha|kennwort|пароль|密码`;
const SECRET_WORD = `${PASSWORD_WORD}|secret|auth(?!or(?!i))|crypt|key(?!word|board)`;
const LOGIN_WORD = `${SECRET_WORD}|(?:log(?:ged|ging)?[ _-]?[io]n|sign[ _-]?in)(?![a-z])`;
const ACCOUNT_WORD = `${LOGIN_WORD}|user|admin|root|account|conn(?:ect)?|wi-?fi|ssid|ssh|ftp|smtp|imap|ldap|sql|sudo|token`;
const KEY_WORD = `${SECRET_WORD}|token(?!i[sz])|cipher|hmac|signing|unseal|log[io]n|cookie|jwt|otp|bearer|licen[cs]e`;
const SURE_KEY_WORD = raw`(?:secret|api[ _-]?keys?|access[ _-]?key|token(?!i[sz])|hmac|signing|crypt)\w{0,8}`;
const QUOTED = raw`["'][^"'\n]{0,64}["']`;
const OPENING = raw`[bu]?\\?["'\x60]`;
/** From a call's name to one of its first arguments, which may have a name of its own. */
const ARGUMENT = raw`\(\s{0,24}(?:(?:${QUOTED}|[\w.$]{1,32}),\s{0,24}){0,3}(?:\w{1,16} ?[=:] ?)?${OPENING}`;
const CLIENT_CALL = raw`(?:client|api|login|auth(?:enticate|orize)?|credentials?)(?: = [\w. ]{1,32})?${ARGUMENT}`;
/** On a line of its own, after one that announces it. */
const ALONE_AFTER_WORD = raw`(?:${SURE_KEY_WORD}|${PASSWORD_WORD})[^\n]{0,64}:\s{1,32}`;
const OPTION = raw`\s(?:-{1,2}|/)[a-z][\w-]{0,24}[ =:]["']?`;
/** The rest of a line, and the next if the first opens a block or asks for something. */
const upTo = (most: number): string => raw`[^\n]{0,${most}}(?:(?<=[:{[(,>|"]\r?)\n[^\n]{0,32})?`;

const AS_PASSWORD = [
  // Within the same sentence or statement
  raw`(?:${PASSWORD_WORD})[^\n.;=]{0,40}[\s"'\x60:=>,/]`,
  raw`\b(?:user(?:name)?|account|ssid)\W{1,4}[\w.@-]{1,64}\W[^\n.]{0,24}`,
  raw`(?:${LOGIN_WORD})\w{0,12}(?:\W{1,4}(?:[\w.@-]{1,40}[:/])?|[ .(][^\n.;=]{0,32}[ "':])`,
  // After a user's name: alone, in a command or in a call
  raw`(?:\b(?:admin|root|sa|postgres|administrator)|\w@[\w-]{1,32}\.[a-z.]{2,24})(?:["'], ?["']|:| ?/ ?)`,
  raw`\s(?:-u|--user(?:name)?)[ =]\S{1,64} [^\n]{0,24}-\w{1,8}[ =]["']?`,
  raw`(?:${ACCOUNT_WORD})[\w.]{0,16}\((?:(?:${QUOTED}|[\w.]{1,32}), ?){1,3}["']`,
  // Under the head of a table
  raw`passw[^\n]{0,40}\n[^\n]{0,48}(?:[,;\t|"] ?|<value>)`,
];

/** Each ends where the word starts. */
const BEFORE: Record<Look, string[]> = {
  strong: [
    `(?:${ACCOUNT_WORD})${upTo(80)}`,
    `(?:${PASSWORD_WORD})[^]{0,100}`,
    // An option, a string in code, a user's name, or the input of a command
    OPTION,
    raw`(?:[(=:,]|${QUOTED}(?: \*)?) ?${OPENING}`,
    raw`(?:^|[\s"'=/\\])[a-z][\w.@-]{1,64}(?::| ?/ ?)`,
    // A cell of a table
    raw`\| \x60?`,
    raw`<<< ?["']?|\b(?:echo|printf|send) [^\n]{0,8}`,
  ],
  weak: AS_PASSWORD,
  short: [...AS_PASSWORD, CLIENT_CALL, raw`(?:${SURE_KEY_WORD}|key|cipher|aes)\b[^\n]{0,32}[\s"'\x60=:]`],
  generated: [
    `(?:${KEY_WORD})${upTo(80)}`,
    ALONE_AFTER_WORD,
    // What a client is made with
    CLIENT_CALL,
    raw`(?:\bnew [\w.]{1,40}|ai|(?:client|api|bot|fernet|init|configure|connect)\w{0,8}|require\(${QUOTED}\))${ARGUMENT}`,
    raw`\s-[a-z] ["']?`,
  ],
  hexadecimal: [
    raw`(?:${SURE_KEY_WORD}|${PASSWORD_WORD}|auth(?!or)|login|api_|cipher|aes)[^\n]{0,48}(?<=[\s"'\x60=:>])`,
    raw`\b(?:user(?:name)?|e?mail|account)\b[^\n]{0,64}\bkey\W{1,4}`,
    raw`require\(${QUOTED}\)${ARGUMENT}`,
    ALONE_AFTER_WORD,
    // The first entry of a list or a table of keys
    raw`${SURE_KEY_WORD}["']?: ?[{[]?\s{0,12}(?:- |["']?\w{1,24}["']?: ?)?["']?`,
    `[_-](?:api|access|auth)["']? ?[=:] ?["']?|[?&]app_?id=`,
    CLIENT_CALL,
    raw`\b(?:my|our|your) (?:\w{1,24} ){0,2}key(?: is|:) ["'\x60]?`,
    // A host, a user's name and a colon
    raw`\w\.[a-z]{2,12} [a-z][\w.@-]{1,40}:`,
    // By host, in a table of logins
    raw`auth["']?: ?\{\s{0,24}${QUOTED}: ?["']`,
  ],
};

/** "… is my API key", "… as the password", or words that the end of the text cuts short. */
const AFTER =
  /["'`]? (?:[a-z']{1,12} ){0,3}(?:(?:my|the|your|our) (?:[a-z]{1,12} )?(password|api key|token|secret)\b|(?:[a-z']{1,12} ){0,2}$)/iy;
/** In an environment, a random value is a credential unless its name says otherwise. */
const VARIABLE = /(?<=\b[A-Z][A-Z\d]*_[A-Z\d_]{2,60} ?[=:] ?["']?)/y;
const ID = /(?<=(?:[\W_]|[a-z](?=I))(?:[Ii][Dd]s?|uid|UID)\\?["']?[ :=]{0,3}\\?["']?)/y;
const AFTER_LABEL = raw`\\?["']?[ :=]{0,3}\\?["']?`;
const DIGEST_LABELS = [raw`(?<!api_?)hash|commit|rev(?:ision)?|md5|sha\d*|sum|digest|integrity|fingerprint|thumbprint`];
/** Labels of what is random and no secret. */
const LABELS = [
  'etag|nonce|challenge|signature|cursor|version|address',
  raw`name|model|type|content|data|placeholder|base64,|(?<![a-z])pub(?:lic|lishable|key|_)\w{0,40}|(?:ssh|ecdsa)-[\w-]{3,16}|csrf\w{0,8}" value`,
  '(?:site|page|next|cache|idempotency|resource|csrf|socket)[ _-]?(?:key|token)',
];

/** Packed tables and encoded data hold every look by chance. */
export function isPacked(text: string, at: number): boolean {
  const lead = text.slice(Math.max(at - REACH, 0), at);
  return lead.length === REACH && !/\s/.test(lead) && lead.replace(/[^!#~^|<>*]/g, '').length > 5;
}

const before = (sources: string[], gap = ''): RegExp => new RegExp(`(?<=(?:${sources.join('|')})${gap})`, 'iy');

const compiled: Partial<Record<Look | 'label' | 'digest', RegExp>> = {};

/** Whether the text around a word says that it is a credential. */
export function isCued(text: string, start: number, end: number, look: Look, undecided?: Undecided): boolean {
  // The cues are searched backwards, which must not run on into all that came before.
  const lead = text.slice(Math.max(start - REACH, 0), start);
  const leadEndsIn = (pattern: RegExp): boolean => matchesAt(pattern, lead, lead.length);
  AFTER.lastIndex = end;
  const after = look === 'hexadecimal' ? null : AFTER.exec(text);
  if (after && !after[1]) undecided?.(start);
  compiled[look] ??= before(BEFORE[look]);
  if (!after?.[1] && !leadEndsIn(compiled[look]) && !(look === 'generated' && leadEndsIn(VARIABLE))) return false;
  if (isPacked(text, start)) return false;
  compiled.label ??= before(LABELS, AFTER_LABEL);
  compiled.digest ??= before(DIGEST_LABELS, AFTER_LABEL);
  return !leadEndsIn(compiled.label) && !leadEndsIn(ID) && (isChosen(look) || !leadEndsIn(compiled.digest));
}
