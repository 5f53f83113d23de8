import type { SecretRule } from './kinds.ts';
import { isPlaceholder, TEXTBOOK_PASSWORD } from './placeholders.ts';
import { eachHit, matchesAt, searchTail } from './search.ts';
import { patternAt } from './signs.ts';
import { looksChosen, looksRandom } from './values.ts';

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y;
const KEY_FOOTER = /-----END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/y;
const KEY_MATERIAL = /[A-Za-z\d+/][A-Za-z\d+/=]{15}[A-Za-z\d+/=]*/g;
const MAX_KEY_LENGTH = 32_768;
const MAX_KEY_PREAMBLE = 600;
// Line breaks, written out or escaped, with the quotes and markers that code and mail put around them.
const KEY_GAP =
  /^(?:[\s"'`+,>#*;]|\\{1,2}[nr]|\\|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}[\n\\]n?){0,200}/;

/** Where the material after a header ends: at the footer, or, for a key that was cut off, at its last full line. */
function keyEnd(text: string, bodyStart: number): number {
  const window = text.slice(bodyStart, bodyStart + MAX_KEY_LENGTH);
  const dashes = window.indexOf('-----');
  const body = dashes < 0 ? window : window.slice(0, dashes);
  let end = 0;
  for (const line of body.matchAll(KEY_MATERIAL)) {
    const gap = body.slice(end, line.index);
    if (end === 0 && (gap.length > MAX_KEY_PREAMBLE - 128 || (KEY_GAP.exec(gap)?.[0].length ?? 0) < gap.length - 1))
      return -1;
    if (end > 0 && /[A-Za-z]{2}/.test(gap.replace(/\\[nr]/g, ''))) break;
    end = line.index + line[0].length;
  }
  if (end === 0) return -1;
  KEY_FOOTER.lastIndex = bodyStart + dashes;
  return dashes >= 0 && KEY_FOOTER.test(text) ? KEY_FOOTER.lastIndex : bodyStart + end;
}

export const privateKeyRule: SecretRule = {
  ...patternAt(['-----begin '], KEY_HEADER, ({ 0: header, index, input }, report) => {
    const end = keyEnd(input, index + header.length);
    if (end >= 0) report('private-key', index, end);
  }),
  unfinished(text) {
    const start = text.lastIndexOf('-----BEGIN ');
    if (start < 0 || text.length - start > MAX_KEY_LENGTH + 64) return -1;
    const rest = text.slice(start);
    if (/^-----BEGIN [A-Z\d ]{0,44}$/.test(rest)) return start;
    // A header that prose merely mentions must not hold up the stream for long.
    const isKey =
      matchesAt(KEY_HEADER, rest, 0) &&
      (rest.length < MAX_KEY_PREAMBLE || keyEnd(rest, rest.indexOf('-----', 5) + 5) >= 0);
    return isKey && !/-----END [A-Z\d ]{0,44}-----/.test(rest) ? start : -1;
  },
};

const URL_END = String.raw`\s"\x60。，、！？`;
// The last `@` ends the password, as it does for a URL parser. People leave `/` and `#` unescaped in it too.
const URL_PASSWORD = new RegExp(String.raw`://[^${URL_END}:/?#'<>]{0,128}:([^${URL_END}]{1,256})@(?=[\w[$%{<])`, 'y');
const PLAIN_HOST = /:\/\/[\w.-]{1,64}[/\s]/y;
const URL_TOKEN = /:\/\/([\w-]{20,256}):?@(?=\w)/y;

/** Leaves out a path or a second address that has an `@` of its own. */
function passwordIn(run: string): string {
  const host = run.search(/@(?:[\w-]+(?:\.[\w-]+)+|localhost|[\w-]+(?=:\d))(?::\d{1,5})?[/?,;')]|@[\w-]+\/.*:\/\//);
  return host < 0 ? run : run.slice(0, host);
}

export const connectionStringRule: SecretRule = {
  signs: ['://'],
  findAt(text, at, report) {
    if (matchesAt(PLAIN_HOST, text, at)) return at + 3;
    URL_TOKEN.lastIndex = URL_PASSWORD.lastIndex = at;
    const token = URL_TOKEN.exec(text)?.[1];
    if (token && looksRandom(token)) report('connection-string', at + 3, at + 3 + token.length);
    const run = token ? undefined : URL_PASSWORD.exec(text)?.[1];
    if (run === undefined) return at + 3;
    const password = passwordIn(run);
    const isPortOrPath = /^(?:\d{1,5}|\$?\{\w+\}|\$\w+|port)[/?#,;)']|^\/(?:\/|[a-z]+\/)/i.test(password);
    const start = URL_PASSWORD.lastIndex - 1 - run.length;
    if (password !== '' && !isPortOrPath && !isPlaceholder(password) && !TEXTBOOK_PASSWORD.test(password))
      report('connection-string', start, start + password.length);
    return at + 3;
  },
};

/** Go's MySQL driver, Oracle, and a line of `.pgpass`. */
const LOGIN_LINE =
  /@(?:tcp|unix)\((?<=\w:([^\s"'`:]{3,128})@\w{3,4}\()|(?:sqlplus |jdbc:oracle:\w{3,4}:)\w{1,64}\/([^\s"'@]{3,128})|:(?:\d{4,5}|\*):(?<=(?:^|\s)[\w.*-]{1,128}:[\d*]{1,5}:)[a-z_*][\w*-]{0,63}:[a-z_*][\w*.-]{0,63}:(\S{4,128})/dy;

export const loginLineRule = patternAt(
  ['@tcp(', '@unix(', 'sqlplus ', 'jdbc:oracle:', ':0000', ':*:'],
  LOGIN_LINE,
  ({ 3: lastField, indices, input }, report) => {
    const [start, end] = indices?.findLast(Boolean) ?? [0, 0];
    const password = input.slice(start, end);
    if (isPlaceholder(password) || TEXTBOOK_PASSWORD.test(password) || (lastField && !looksChosen(password))) return;
    report('connection-string', start, end);
  },
);

const AUTHORIZATION =
  /(?:\b(Bearer|bearer|BEARER|Basic|Token)|uthorization\\?["']?: ?\\?["']?([A-Za-z][\w-]{1,15})) {1,4}([\w.~+/|:-]{8}[\w.~+/|:-]*={0,2})/y;

function isBasicCredential(value: string): boolean {
  const digits = /^([A-Za-z\d+/]+)={0,2}$/.exec(value)?.[1];
  return digits !== undefined && digits.length % 4 !== 1 && /^[ -9;-~]+:[ -~]*$/.test(atob(digits));
}

export const authorizationRule = patternAt(
  ['bearer ', 'basic ', 'token ', 'uthorization'],
  AUTHORIZATION,
  ({ 1: known, 2: inHeader, 3: run = '' }, report) => {
    const value = /[.:]$/.test(run) ? run.slice(0, -1) : run;
    const shortest = inHeader ? 12 : known === 'Token' ? 40 : 16;
    const isSecret = /^basic$/i.test(known ?? inHeader ?? '')
      ? isBasicCredential(value)
      : value.length >= shortest && (/\d/.test(value) || looksRandom(value)) && !isPlaceholder(value);
    const start = AUTHORIZATION.lastIndex - run.length;
    if (isSecret) report('authorization', start, start + value.length);
  },
);

const COOKIES =
  /(?:[Cc]ookie\\?["']?: ?\\?["']?|(?:--cookie| -b) ["']?)(?=\S)((?:[\w.-]{1,64}=[^\s;"'\\]{0,4096}(?:; ?)?){1,32})/y;
const COOKIE_VALUE = /([\w.-]+)=([^\s;]{12,})/g;

/** The random values in a `Cookie` or `Set-Cookie` header. */
export const cookieRule: SecretRule = {
  ...patternAt(['cookie', '--cookie', ' -b '], COOKIES, ({ 1: cookies = '' }, report) => {
    const from = COOKIES.lastIndex - cookies.length;
    eachHit(cookies, COOKIE_VALUE, ({ 1: name = '', 2: value = '' }) => {
      const isSecret = looksRandom(value) || (/sess|sid|auth|token/i.test(name) && /\d/.test(value));
      const end = from + COOKIE_VALUE.lastIndex;
      if (isSecret && !isPlaceholder(value)) report('cookie', end - value.length, end);
    });
  }),
  unfinished: (text) => searchTail(text, /(?:[Cc]ookie\S{0,3}| -b) \S*=(?:\S*; )+$/, 4096),
};
