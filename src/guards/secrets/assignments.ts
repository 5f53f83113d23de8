import type { SecretKind, SecretRule } from './kinds.ts';
import { isPlaceholder } from './placeholders.ts';
import { searchTail } from './search.ts';

const PASSWORD_NAME = 'pass(?:w(?:or)?d|wort|phrase)|pwd|mdp|[_.]pass|mot de passe|contraseña|senha|пароль|密码';
const KEY_NAME =
  'secret(?:[_-]?(?:access[_-]?)?key(?:[_-]?base)?)?|token|(?:api|access|account|private|auth|signing|encryption|master|subscription)[_ -]?key';
const NAME = `(?:(${PASSWORD_NAME})|${KEY_NAME})`;
const AFTER_NAME = String.raw`(?:\\?["']\]?|\*\*)?`;
const OPERATOR = String.raw`[ \t\u00a0]{0,24}(?::=|=>|[:=：])(?:\*\*(?= ))?[ \t]{0,24}| (?:is|est|ist):? |>(?<=<\w{1,40}>)`;
const QUOTED = String.raw`\\"([^"\\\n]{1,512})\\"|"((?:[^"\\\n]|\\.){1,512})"|'([^'\n]{1,512})'|\x60([^\x60\n]{1,512})\x60`;
const BARE = String.raw`([^\s"'\x60=。，、！？][^\s"'\x60。，、！？]{0,4095})`;

const ASSIGNMENT = new RegExp(`${NAME}${AFTER_NAME}(${OPERATOR})(?:${QUOTED}|${BARE})`, 'iy');
// Operators are far quicker to search for than names in any letter case, so the search starts there and looks back.
const NAMED_OPERATOR = new RegExp(
  String.raw`(?:[:=：>]| (?=is|est))(?<=(${NAME}${AFTER_NAME}[ \t\u00a0]{0,24}.))`,
  'gi',
);
const UNFINISHED = new RegExp(
  `(?:mot (?:de )?|(?:api|access|account|private|auth|signing|encryption|master|subscription) |${NAME}${AFTER_NAME}` +
    String.raw`(?:[ \t\u00a0]{1,24}|(?:${OPERATOR})(?:\\?"(?:[^"\\\n]|\\.){0,512}|'[^'\n]{0,512}|\x60[^\x60\n]{0,512})?))$`,
  'i',
);

const CODE =
  /^[A-Za-z_$@][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+!?$|^[\w$.:>?-]*[A-Za-z_][([<]|^[([{/\\~]|^\.{1,2}\/|^[a-z_$][\w$]{0,24}\.[\w$.]{1,48}(?:[,(]|length)|^\w{1,40}(?:Token|Secret|Key|_token|_secret|_key)$/;
const NOT_CODE = /^[A-Za-z\d+/]{32}[A-Za-z\d+/]*={0,2}$|^[a-z].{0,64}(?:[@#^]|![a-z\d])/i;
const NAMES_ITSELF = /pass|pwd|secret|token|key/i;
const NOT_A_CREDENTIAL =
  /(?:page|next|continuation|cursor|sync|idempotency|request|client|csrf|public_?key|[be]os|pad)[_-]?$/i;
const DESCRIPTION = /^\d{4}-\d\d-\d\d$|^[\w-]{3,12}-(?:encoded|encrypted|hashed)$/;
/** What forms, logs and code put after `password:` in place of a value. */
const FIELD_WORD =
  /(?:ed|ing|[ai]ble|tion|ory|oire)$|^(?:boolean|number|object|unknown|varchar|secret|(?:in)?(?:correct|valid)e?|requis|facultatif|strong|medium|default|disabled|forgotten|prompt|random|masque|current|plain(?:text)?|bcrypt|scrypt|nothing|unset|config|options|credentials?)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

interface Assignment {
  /** What stands before the matched part of the name, such as `DB_`. */
  prefix: string;
  name: string;
  operator: string;
  value: string;
  quoted: boolean;
  /** Nothing follows the value on its line. */
  endsLine: boolean;
}

function isPassword({ prefix, name, operator, value, quoted, endsLine }: Assignment): boolean {
  if (value.length < 4 || /^(?:my|the)?[-_]?(?:pass(?:word)?|pwd)$/i.test(value)) return false;
  if (DESCRIPTION.test(value)) return false;
  const hasDigitOrSymbol = /\d|[!@#$%^&*+=~?]./.test(value) || /[a-z][!@#$%*]$/.test(value);
  if (/[a-z]/i.test(operator)) return value.length >= 6 && (quoted || hasDigitOrSymbol) && !/^\d+-|\s/.test(value);
  // With spaces it is a label or a message, unless the name says that it is a phrase.
  if (/\s/.test(value)) {
    if (NAMES_ITSELF.test(value)) return false;
    const isRandom = /\d[!@#$%*]|[!@#$%*]\d/.test(value);
    return isRandom || /phrase/i.test(name) || (operator.includes('=') && /^[a-z\d ]+$/.test(value));
  }
  if (hasDigitOrSymbol) return quoted || !/^\w*(?:pass(?:word)?|pwd)\d$/i.test(value);
  if (/pass|pwd/i.test(value) && !/^[A-Z_]*$/.test(name)) return false;
  if (quoted) return /^[ -~]+$/.test(value) && !/^[A-Z][a-z]+$|^[A-Z]+_[A-Z_]+$/.test(value);
  // A bare word is a value in an environment file or a URL. Elsewhere it is a variable, a type or prose.
  if (/^[A-Z_]+$/.test(prefix + name))
    return operator === '=' || ((prefix + name).includes('_') && /^: [a-z]+$/.test(operator + value));
  if (operator.includes(':')) return endsLine && /^[a-z]{6,}$/.test(value) && !FIELD_WORD.test(value);
  return (operator === '=' || operator === '>') && /^[a-z]{6,}$/i.test(value);
}

function isKey({ prefix, name, value }: Assignment): boolean {
  if (value.length < 10 || !/^[!-~]+$/.test(value) || /^https?:|^arn:|^0x[\da-f]{40}$/i.test(value)) return false;
  if (/^token$/i.test(name) && (NOT_A_CREDENTIAL.test(prefix) || (prefix === '' && UUID.test(value)))) return false;
  if (/\d/.test(value) && /[a-z]/i.test(value)) return !/^(?:[a-z]+[-_./]){2,}[a-z]*\d{1,2}$/i.test(value);
  // Without digits, only frequent changes of case tell a random value from a name.
  return value.length >= 20 && (value.match(/[a-z][A-Z]/g)?.length ?? 0) * 5 >= value.length;
}

function kindOf(assignment: Assignment, namesPassword: boolean): SecretKind | undefined {
  const { name, value, quoted } = assignment;
  const isCode = !quoted && CODE.test(value) && !NOT_CODE.test(value);
  if (isCode || isPlaceholder(value)) return undefined;
  if (namesPassword) return isPassword(assignment) ? 'password' : undefined;
  if (!isKey(assignment)) return undefined;
  return /secret.?access/i.test(name) && value.length === 40 ? 'aws-secret-key' : 'generic-secret';
}

/** Leaves out the next parameter of a URL or connection string, and the punctuation of the sentence. */
function bareValue(run: string): string {
  const end = run.search(/[&;,][A-Za-z_][\w-]{0,40}=|;[A-Z][a-z]+$|\\n|<\/|<br|\)?\]\(/);
  let length = end < 0 ? run.length : end;
  while (length > 0 && '.,;:)'.includes(run.charAt(length - 1))) length--;
  return run.slice(0, length);
}

export const assignmentRule: SecretRule = {
  find(text, report) {
    NAMED_OPERATOR.lastIndex = 0;
    for (let named = NAMED_OPERATOR.exec(text); named; named = NAMED_OPERATOR.exec(text)) {
      ASSIGNMENT.lastIndex = NAMED_OPERATOR.lastIndex - (named[1] as string).length;
      const match = ASSIGNMENT.exec(text);
      if (!match) continue;
      const { 0: whole, 1: passwordName, 2: operator = '', 3: escaped, 7: run, index } = match;
      const inQuotes = escaped ?? match[4] ?? match[5] ?? match[6];
      const value = inQuotes ?? bareValue(run as string);
      const closingQuote = run ? 0 : escaped ? 2 : 1;
      const start = index + whole.length - closingQuote - (inQuotes ?? (run as string)).length;
      const assignment = {
        prefix: /\w*$/.exec(text.slice(Math.max(index - 16, 0), index))?.[0] ?? '',
        name: passwordName ?? /^[\w -]*\w/.exec(whole.slice(0, whole.indexOf(operator)))?.[0] ?? '',
        operator,
        value,
        quoted: run === undefined,
        endsLine: /^[\r\n]?$/.test(text.charAt(start + value.length)),
      };
      const kind = kindOf(assignment, passwordName !== undefined);
      if (kind) report(kind, start, start + value.length, index);
      // A value that is no secret may hold an assignment that is one.
      NAMED_OPERATOR.lastIndex = kind ? start + value.length : start + Math.max(value.length - 64, 0);
    }
  },
  unfinished: (text) => searchTail(text, UNFINISHED, 1200),
};
