import type { SecretKind } from './kinds.ts';
import { BARE_KEY, type SecretName } from './names.ts';
import { isPlaceholder } from './placeholders.ts';

/**
 * How sure the syntax is that this is a value given to the name.
 * `literal`: it can be nothing else, as in quotes after `=`, or in an environment file.
 * `bare`: it may also be a variable or a type, as after `password:`.
 * `nearby`: it may be any word, as after `password` and a space.
 */
export type Certainty = 'literal' | 'bare' | 'nearby';

export interface Value {
  text: string;
  certainty: Certainty;
  isQuoted: boolean;
  endsLine: boolean;
}

const CODE =
  /^[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+!?$|^[\w$.:>?!&*-]*[A-Za-z_][([<]|^[([{/\\~]|^\.{1,2}\/|^[a-z_$][\w$]{0,24}\.[\w$.]{1,48}(?:[,(]|length)|^[&*!]{1,2}[a-z_.]+$|^\w+\{\}$|^[a-z_][\w.]*\((?:\)|$)|^[a-z_$]{1,2},[\w$]+[:.]/i;
/** Keywords, minified statements, small constants, members, and what is peculiar to Rust and Perl. */
const SURELY_CODE =
  /^(?:(?:null|undefined|true|false|![01])[;,)}]|function\(|[\w$]{1,3}[;,][\w$]+\.\w|0x\w{1,4}$|\$?\w+(?:::|->)[A-Za-z_{]|[a-z]+![[(]|&(?:\[|mut$|str$)|@[a-z_]+$|q[qrw]\/)/;
const VARIABLE = /^\w{1,40}(?:Token|Secret|Key|_token|_secret|_key)$|^[a-z_]+=\d+$/;
const NOT_CODE = /^[A-Za-z\d+/]{32}[A-Za-z\d+/]*={0,2}$|^[a-z].{0,64}(?:[@#^]|![a-z\d])/i;
/** A file, an address, a date, a pattern, or the name of a variable or header that holds the secret. */
const REFERENCE =
  /^(?:https?:\/\/|arn:|op:\/\/|vault:|env:|file:|~\/|\.{1,2}\/|\/(?:[a-z.][\w.-]*\/)+[a-z_.\d-]*$|[A-Z]:\\)|^[\w./-]+\.(?:json|pem|key|txt|ya?ml|p12|js|ts|py)$|^\d{4}-\d\d-\d\d$|^[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+$|^[\w-]{3,12}-(?:encoded|encrypted|hashed)$|^X(?:-[A-Z][A-Za-z]+)+$|^0x[\da-fA-F]{40}$|\/\.\.[/\\]|\(\?:|\[0-9\]/;
const NAMES_ITSELF = /pass|pwd|secret|token|key/i;
const TEXTBOOK = /^(?:my|the)?[-_]?(?:pass(?:word)?|pwd)$/i;
/** What forms, logs and code put after `password:` in place of a value. */
const FIELD_WORD =
  /(?:ed|ing|[ai]ble|tion|ory|oire)$|^(?:boolean|number|object|unknown|varchar|secret|(?:in)?(?:correct|valid)e?|requis|facultatif|strong|medium|weak|default|disabled|forgotten|prompt|random|masque|current|plain(?:text)?|bcrypt|scrypt|nothing|unset|config|options|credentials?|text)$/i;
/** A translated label. */
const WORD_FOR_PASSWORD =
  /senha|kennwort|wachtwoord|h[ae]slo|geslo|paroo?l|salasana|sifre|lozinka|clave|adgangskode|contrasen|sandi/i;
/** A passphrase is a row of nouns. A message has words like these. */
const SENTENCE =
  /\b(?:the|an?|is|are|not|no|must|should|be|to|of|for|in|or|and|your|with|at|if|required|invalid|enter|please|too|min|minimum|de|du|la|le|el|der|die|das)\b/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

const hasDigitOrSymbol = (text: string): boolean => /\d|[!@#$%^&*+=~?]./.test(text) || /[a-z][!@#$%*]$/.test(text);

/** Letters mixed with digits or symbols, and no address, path, option or term such as `8-character`. */
export const looksChosen = (text: string): boolean =>
  text.length >= 6 &&
  /[a-z]/i.test(text) &&
  /\d|[!@#%*]./.test(text) &&
  !/^[-$/*#%]|^\d+-|[\s([]|[-.][a-z]{2,}$|^[a-z]+\/|^[a-z_]+=|\.\*|\*\*|^[a-z]+\d?(?:_[a-z]+)+\d{0,2}$|^(?:sha|md|aes|utf|rfc|base|argon|pbkdf|oauth|v)-?\d/i.test(
    text,
  );

/** Words have a vowel every few letters, and change case seldom. Random letters do neither. */
function hasRandomLetters(text: string): boolean {
  const letters = text.replace(/[^a-z]/gi, '');
  const vowels = letters.replace(/[^aeiou]/gi, '').length / letters.length;
  const capitals = letters.replace(/[^A-Z]/g, '').length / letters.length;
  const changes = (text.match(/[a-z][A-Z]/g)?.length ?? 0) / letters.length;
  return changes >= 0.2 || (capitals > 0.25 && changes >= 0.1 && vowels < 0.36) || vowels < 0.22;
}

/** As in `HTTPSessionTokenStore`, whatever its share of capitals. */
const isCamelCase = (text: string): boolean =>
  text.replace(/[A-Z](?=[a-z]{0,3}[aeiouy])[a-z]{3,}/g, '').length < 0.4 * text.length;

/** Made by a generator: it has a long run that mixes letters and digits throughout, or whose letters spell nothing. */
export function looksRandom(text: string): boolean {
  if (UUID.test(text)) return true;
  if (text.length < 16 || !/^[!-~]+$/.test(text) || isCamelCase(text)) return false;
  const changes = text.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0;
  const longest = text.split(/[-_.:/]/).reduce((most, part) => Math.max(most, part.length), 0);
  return longest >= 10 && (changes * 8 >= Math.min(text.length, 48) || (text.length >= 20 && hasRandomLetters(text)));
}

export const isWordList = (text: string): boolean =>
  /^[a-z\d]+(?: [a-z\d]+)+$/.test(text) && !SENTENCE.test(text) && !/^(?:\w+ )?type\b/.test(text);

function isPhrase({ text, certainty }: Value, written: string): boolean {
  if (certainty !== 'literal' || NAMES_ITSELF.test(text)) return false;
  return /\d[!@#$%*]|[!@#$%*]\d/.test(text) || /passphrase|psk/i.test(written) || isWordList(text);
}

function isPassword(value: Value, { isLoose }: SecretName, written: string): boolean {
  const { text, certainty, isQuoted, endsLine } = value;
  if (text.length < 4 || TEXTBOOK.test(text)) return false;
  if (/pin$/i.test(written)) return /^\d{4,8}$/.test(text) && certainty === 'literal';
  if (isLoose && isQuoted && text.split(' ').length > 3) return isPhrase(value, written);
  if (isLoose || certainty === 'nearby') return looksChosen(text) || (isQuoted && looksRandom(text));
  if (/\s/.test(text)) return isPhrase(value, written);
  if (hasDigitOrSymbol(text)) return isQuoted || !/^\w*(?:pass(?:word)?|pwd)\d$/i.test(text);
  if (WORD_FOR_PASSWORD.test(text)) return false;
  if (/pass|pwd|psk/i.test(text) && !/^[A-Z_]*$/.test(written)) return false;
  if (certainty === 'literal') return /^[ -~]+$/.test(text) && !(/^[A-Z][a-z]+$/.test(text) && FIELD_WORD.test(text));
  return endsLine && (/^[a-z]{6,}$|^[a-z]+(?:-[a-z]+){2,}$/.test(text) ? !FIELD_WORD.test(text) : looksRandom(text));
}

function isKey({ text, certainty }: Value, { isLoose }: SecretName): boolean {
  if (isLoose || certainty === 'nearby')
    return (
      looksRandom(text) ||
      (!isLoose && looksChosen(text) && /\d/.test(text) && /[!@#%]\w/.test(text) && !text.includes('.'))
    );
  if (text.length < 10 || !/^[!-~]+$/.test(text)) return false;
  if (looksRandom(text)) return true;
  return /\d/.test(text) && /[a-z]/i.test(text) && !/^(?:[a-z]+[-_./]){2,}[a-z]*\d{1,2}$/i.test(text);
}

/** Names in code and paths are mostly words, which are runs of small letters or of capitals. */
export const spellsNothing = (text: string): boolean =>
  /^[A-Za-z\d]+$/.test(text) &&
  text.replace(/[A-Z]?[a-z]{3,}|[A-Z]{5,}|\d{4,}/g, (run) => (/[aeiou\d]/i.test(run) ? '' : run)).length >
    0.45 * text.length;

/** A long random key in both cases. Hashes and ids are hexadecimal, or have a prefix. */
export const looksGenerated = (text: string): boolean =>
  /^[\w+/~-]{24,}={0,2}$/.test(text) &&
  /[a-z]/.test(text) &&
  /[A-Z]/.test(text) &&
  ((looksRandom(text) && hasRandomLetters(text)) || spellsNothing(text)) &&
  !/^(?:sha\d+-|[a-z]{2,10}_)/.test(text);

/** Whether a value only stands for a secret, or says where it is. */
export const isStandIn = (text: string): boolean => isPlaceholder(text) || REFERENCE.test(text);

export const kindFor = (name: SecretName, written: string, text: string): SecretKind =>
  name.holds === 'password'
    ? 'password'
    : /secret.?access/i.test(written) && text.length === 40
      ? 'aws-secret-key'
      : 'generic-secret';

/** A key may have dots too, but no name in code is random. */
const isCode = (text: string): boolean =>
  SURELY_CODE.test(text) ||
  VARIABLE.test(text) ||
  (CODE.test(text) && !NOT_CODE.test(text) && !spellsNothing(/^[\w.]+\.(\w{16,})$/.exec(text)?.[1] ?? ''));

/** Whether this value, given to this name, is a secret. */
export function isSecret(value: Value, name: SecretName, written: string): boolean {
  const { text, isQuoted, certainty } = value;
  if (isStandIn(text) || (!isQuoted && isCode(text))) return false;
  if (name.holds === 'key' && text.replace(/\d+$/, '') === written) return false;
  if (name === BARE_KEY) return certainty !== 'nearby' && /\d/.test(text) && looksGenerated(text.replace(/[!@#%]/, ''));
  if (name.holds === 'password') return isPassword(value, name, written);
  const isLongPhrase = /secret$/i.test(written) && text.split(' ').length > 3;
  const isChosen =
    (name.holds === 'secret' || isLongPhrase) &&
    certainty === 'literal' &&
    text.length >= 8 &&
    !/secret.?key/i.test(text);
  return isKey(value, name) || (isChosen && isPassword(value, name, written));
}
