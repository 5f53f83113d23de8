import type { SecretRule } from './kinds.ts';
import { isPlaceholder } from './placeholders.ts';
import { eachHit, eachHitAt, searchTail } from './search.ts';

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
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
  find(text, report) {
    eachHit(text, KEY_HEADER, (header) => {
      const end = keyEnd(text, header.index + header[0].length);
      if (end >= 0) report('private-key', header.index, end);
    });
  },
  unfinished(text) {
    const start = text.lastIndexOf('-----BEGIN ');
    if (start < 0 || text.length - start > MAX_KEY_LENGTH + 64) return -1;
    const rest = text.slice(start);
    if (/^-----BEGIN [A-Z\d ]{0,44}$/.test(rest)) return start;
    // A header that prose merely mentions must not hold up the stream for long.
    const isKey =
      rest.search(KEY_HEADER) === 0 &&
      (rest.length < MAX_KEY_PREAMBLE || keyEnd(rest, rest.indexOf('-----', 5) + 5) >= 0);
    return isKey && !/-----END [A-Z\d ]{0,44}-----/.test(rest) ? start : -1;
  },
};

// The last `@` ends the password, as it does for a URL parser.
const URL_PASSWORD = /:\/\/[^\s:/?#"'<>`。，、！？]{0,128}:([^\s/"`。，、！？]{1,256})@(?=[\w[$%{<])/y;
const TEXTBOOK_PASSWORD =
  /^(?:(?:my|db|user|the|some)?[-_]?(?:password|passwd|pass|pwd|pw|secret|token)|[A-Z]+_[A-Z_]+)$/i;

export const connectionStringRule: SecretRule = {
  find(text, report) {
    eachHitAt(text, '://', URL_PASSWORD, ({ 0: whole, 1: password = '', index }) => {
      const isPort = /^\d{1,5}[?#,;)]/.test(password);
      if (isPort || isPlaceholder(password) || TEXTBOOK_PASSWORD.test(password)) return;
      const end = index + whole.length - 1;
      report('connection-string', end - password.length, end);
    });
  },
};

const SCHEMES = ['Bearer ', 'bearer ', 'Basic ', 'Token '];
const AUTHORIZATION = /\b(Bearer|bearer|Basic|Token) {1,4}([\w.~+/-]{12}[\w.~+/-]*={0,2})/g;

function isBasicCredential(value: string): boolean {
  if (!/^[A-Za-z\d+/]+={0,2}$/.test(value) || value.length % 4 !== 0) return false;
  return /^[ -9;-~]+:[ -~]+$/.test(atob(value));
}

export const authorizationRule: SecretRule = {
  find(text, report) {
    if (!SCHEMES.some((scheme) => text.includes(scheme))) return;
    eachHit(text, AUTHORIZATION, ({ 0: whole, 1: scheme, 2: run = '', index }) => {
      const value = run.endsWith('.') ? run.slice(0, -1) : run;
      const isSecret =
        scheme === 'Basic'
          ? isBasicCredential(value)
          : value.length >= (scheme === 'Token' ? 40 : 16) && /\d/.test(value) && !isPlaceholder(value);
      const start = index + whole.length - run.length;
      if (isSecret) report('authorization', start, start + value.length, index);
    });
  },
  unfinished: (text) => searchTail(text, /(?:Bearer|bearer|Basic|Token) {1,4}$/, 10),
};
