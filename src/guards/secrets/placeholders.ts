const TEMPLATE =
  /^(?:<.*>|\[.*\][+*]?|\{.*\}|%\w+%|(?:%(?:\(\w+\))?s:?)+|\$[A-Za-z_][A-Za-z_]*\d?|__\w+__)$|\$[{(]|\{\{|#\{|<%|^\[REDACTED|^<[a-z-]+$|<[a-z_-]{3,}>|^["'] ?[+.] ?[\w$]/;
const MASK = /\*{3}|x{5}|X{5}|\.{3}|…|•|^0{8}-0{4}|ABCDEFGHIJKLMNOP|^[xX]+$/;
const STAND_IN =
  /(?:^|[^a-z])(?:your|insert|replace|enter)(?:[^a-z\d]|api|key|token|secret|pass|$)|[^a-z]here$|example|placeholder|redacted|change[-_ ]?(?:me|this|it)|dummy|^(?:mock|fake|test)[-_](?:[a-z]+[-_])?(?:secret|key|token)$|^(?:todo|tbd|none|null|nil|undefined|true|false|empty|string|required|optional|hidden)$/i;

/** Whether a value only shows where a secret would go. */
export function isPlaceholder(value: string): boolean {
  // A long key can hold `xxxxx` or `your` by chance.
  if (value.length > 256) return false;
  return TEMPLATE.test(value) || MASK.test(value) || STAND_IN.test(value);
}

/** For a value with an issuer's prefix, whose random part must not be taken for words. */
export const isMaskedToken = (token: string): boolean =>
  /x{8}|X{8}|[-_](?:your|YOUR)[-_]?(?:api|API|key|KEY|token|TOKEN)|[-_](?:key|token)[-_]here$|EXAMPLE$/.test(token);

/** What manuals write where a password goes. */
export const TEXTBOOK_PASSWORD =
  /^(?:(?:my|db|user|the|some)?[-_]?(?:password|passwd|pass|pwd|pw|secret|token)|[A-Z]+_[A-Z_]+)$/i;
