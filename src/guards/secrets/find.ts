import { checkText, GuardError } from '../limits.ts';
import { assignmentRule } from './assignments.ts';
import { authorizationRule, connectionStringRule, privateKeyRule } from './credentials.ts';
import type { PersonalDataKind, SecretFinding, SecretKind, SecretOptions, SecretRule } from './kinds.ts';
import { knownValueRule } from './known-values.ts';
import { eachMatch } from './matches.ts';
import { PERSONAL_DATA_RULES } from './personal-data.ts';
import { statedPasswordRule } from './stated-passwords.ts';
import { TOKEN_FORMATS } from './token-formats.ts';
import { tokenRule } from './tokens.ts';

const PERSONAL_DATA_KINDS = Object.keys(PERSONAL_DATA_RULES) as PersonalDataKind[];

/** Every rule's name. */
export const SECRET_KINDS: readonly SecretKind[] = [
  ...(Object.keys(TOKEN_FORMATS) as SecretKind[]),
  ...(['private-key', 'connection-string', 'authorization', 'password', 'aws-secret-key', 'generic-secret'] as const),
  ...(['known-value', 'canary'] as const),
  ...PERSONAL_DATA_KINDS,
];

let credentialRules: SecretRule[] | undefined;
// Compiling a known value costs far more than searching a message for it. The entry goes when the caller's list does.
const compiled = new WeakMap<readonly string[], Map<string, SecretRule>>();

function knownValueRules(kind: 'known-value' | 'canary', values: readonly string[] | undefined): SecretRule[] {
  if (values === undefined) return [];
  if (!Array.isArray(values)) throw new GuardError('ERR_INVALID', 'Known values and canaries must be given as a list.');
  const rules = compiled.get(values) ?? new Map<string, SecretRule>();
  compiled.set(values, rules);
  return values.map((value) => {
    const rule = rules.get(kind + value) ?? knownValueRule(kind, value);
    rules.set(kind + value, rule);
    return rule;
  });
}

function checkKinds(option: string, given: readonly string[], known: readonly string[]): void {
  for (const kind of given) {
    if (known.includes(kind)) continue;
    throw new GuardError('ERR_INVALID', `\`${kind}\` is no rule for \`${option}\`. Choose from: ${known.join(', ')}.`);
  }
}

/** The rules that the options ask for, the most telling first. */
export function secretRules({ personalData, knownValues, canaries, disable = [] }: SecretOptions): SecretRule[] {
  const personal = personalData === true ? PERSONAL_DATA_KINDS : personalData || [];
  checkKinds('personalData', personal, PERSONAL_DATA_KINDS);
  checkKinds('disable', disable, SECRET_KINDS);
  credentialRules ??= [
    privateKeyRule,
    tokenRule(),
    connectionStringRule,
    authorizationRule,
    assignmentRule,
    statedPasswordRule,
  ];
  return [
    ...knownValueRules('canary', canaries),
    ...knownValueRules('known-value', knownValues),
    ...credentialRules,
    ...personal.map((kind) => PERSONAL_DATA_RULES[kind]),
  ];
}

/** Finds credentials and, on request, personal data and values of your own. Findings are in order and never overlap. */
export function findSecrets(text: string, options: SecretOptions = {}): SecretFinding[] {
  checkText(text);
  const findings: SecretFinding[] = [];
  eachMatch(text, secretRules(options), options, ({ kind, start, end }) => findings.push({ kind, start, end }));
  return findings;
}
