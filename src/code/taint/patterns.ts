import { NO_QUOTE, NO_TAG, SAFE, SAFE_FOR, safeFor } from './marks.ts';

const TOKEN = /\[(?:\\.|[^\]\\])+\]|\\[pP]\{\w+\}|\\.|\(\?P?<\w+>|\(\?:|\{[\d,]+\}|./gs;
const RANGE = /(\\.|[^\\])-([^\]])|\\[pP]\{\w+\}|\\.|./gs;

/** A regular expression's source, without JavaScript's slashes and the doubled backslashes of a plain string. */
const sourceOf = (pattern: string): string =>
  (/^\/(.*)\/[a-z]*$/s.exec(pattern)?.[1] ?? pattern).replaceAll('\\\\', '\\');

/** The punctuation that one item of a pattern admits. Undefined is any. */
function admittedBy(token: string): string | undefined {
  if (token === '.' || /^\\[SWDP]|^\[\^/.test(token)) return undefined;
  if (token === '\\s') return ' \n';
  if (token.startsWith('\\'))
    return /^\\[xuc0-9]/.test(token) ? undefined : token === '\\n' ? '\n' : /^\\\w/.test(token) ? '' : token.slice(1);
  if (!token.startsWith('[')) return /^[()|?*+^${]/.test(token) ? '' : token;
  const parts = [...token.slice(1, -1).matchAll(RANGE)].map(([whole, from, to]) => {
    if (from === undefined) return whole.length === 1 ? whole : admittedBy(whole);
    return /^(?:[a-z]{2}|[A-Z]{2}|\d\d)$/.test(from + to) ? '' : /^\\[wd]/.test(from) ? `-${to}` : undefined;
  });
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** What text made of letters, digits and these characters alone is safe for. */
export function safeWith(characters: string | undefined): number {
  if (characters === undefined) return 0;
  const lacks = (dangerous: RegExp, marks: number): number => (dangerous.test(characters) ? 0 : marks);
  return (
    lacks(/[;&|$`<>()\n\\'"]/, safeFor(['shell', 'program'])) |
    lacks(/[(['"`\\]/, SAFE_FOR.code) |
    lacks(/['";\\(]/, SAFE_FOR.sql) |
    lacks(/[/\\]/, SAFE_FOR.file) |
    lacks(/[.:@]/, safeFor(['fetch', 'send'])) |
    lacks(/[<"'[]/, safeFor(['html', 'image']))
  );
}

/** Digits and operators can name nothing, so as code they do no more than arithmetic. */
const ofArithmetic = (items: string): number =>
  /^(?:0-9|\\[ds]|\\?[\d ,.+*/%^()]|\\-)*-?$/.test(items.replace(/^-/, '')) ? SAFE_FOR.code : 0;

/** What text is safe for once it has matched a pattern from end to end. */
export function safeAfterMatch(pattern: string, anchors: 'none' | 'start' | 'both'): number {
  const source = sourceOf(pattern);
  const fixesHost =
    (anchors !== 'none' || source.startsWith('^')) &&
    /^\^?https?\??:(?:\\?\/){2}[\w-]+(?:\\\.[\w-]+)+\\?\/(?![?*{])[^|]*$/.test(source) &&
    !/\/[a-z]*m[a-z]*$/.test(pattern);
  const host = fixesHost ? SAFE_FOR.fetch : 0;
  const isAnchored =
    (anchors !== 'none' || /^(?:\^|\\A)/.test(source)) && (anchors === 'both' || /(?:\$|\\[Zz])$/.test(source));
  // In multi-line mode an anchor holds at every line.
  if (!isAnchored || /\uE000|\(\?[=!]|\/[a-z]*m[a-z]*$/.test(pattern)) return host;
  const tokens = source.match(TOKEN) ?? [];
  // In `^a|b$` each anchor holds for one side alone.
  let depth = 0;
  for (const token of tokens) {
    depth += token.startsWith('(') ? 1 : token === ')' ? -1 : 0;
    if (token === '|' && depth === 0 && anchors !== 'both') return 0;
  }
  const admitted = tokens.map(admittedBy);
  const [, items] = /^\^?\[([^^].*)\][+*]\$?$/.exec(source) ?? [];
  return (
    host | (items ? ofArithmetic(items) : 0) | (admitted.includes(undefined) ? 0 : safeWith(admitted.join('')) & SAFE)
  );
}

/** What a group of a match is safe for. Group 0 is the whole match. */
export function safeInGroup(pattern: string, group: number): number {
  if (/\uE000|\(\?<?[=!]|\(\?[a-z]+[:)]/.test(pattern)) return 0;
  const inside: string[] = [];
  let [opened, depth] = [0, group === 0 ? 1 : 0];
  for (const token of sourceOf(pattern).match(TOKEN) ?? []) {
    if (depth > 0) inside.push(token);
    if (token.startsWith('(') && (depth > 0 || (token !== '(?:' && ++opened === group))) depth++;
    else if (token === ')' && depth > 0 && --depth === 0) break;
  }
  const admitted = inside.map(admittedBy);
  return inside.length === 0 || admitted.includes(undefined) ? 0 : safeWith(admitted.join(''));
}

/** What text is safe for when a search for this pattern finds nothing, or when every match is taken out. */
export function safeWithout(pattern: string): number {
  const source = sourceOf(pattern).replace(/[+*]$/, '');
  if (source === '\\W' || source === '\\D') return safeWith('');
  if (/^\[(?!\^)[^\]]*\/[^\]]*\]$/.test(source)) return SAFE_FOR.file;
  return /^\[\^(?:\\.|[^\]\\])+\]$/.test(source)
    ? safeWith(admittedBy(`[${source.slice(2)}`)) | ofArithmetic(source.slice(2, -1))
    : 0;
}

/**
 * What replacing every `pattern` makes text safe for: an allowlist, or the escaping of one language.
 * `earlier` are the patterns that the same chain has replaced before.
 */
export function safeAfterReplace(pattern: string, replacement: string, earlier: readonly string[] = []): number {
  const source = sourceOf(pattern);
  const names = (character: string): boolean =>
    source.replace(/^\\(?=.$)/, '') === character ||
    (/^\(?\[[^^][^\]]*\]\)?\+?$/.test(source) && source.includes(character));
  const quoted = names('"') ? NO_QUOTE : 0;
  if (names('<')) return SAFE_FOR.html | NO_TAG | quoted | safeWithout(pattern);
  if (quoted && replacement.startsWith('&')) return quoted;
  // A backslash before a quote holds once the backslashes themselves have been doubled.
  const escapesBackslash = [pattern, ...earlier].some((each) => each.includes('\\\\'));
  const isEscaped = /^\\+(?:["'$`]|\$[1&]|\\?1)$/.test(replacement) && escapesBackslash;
  if (isEscaped && ['"', '$', '`'].every((each) => [pattern, ...earlier].some((one) => one.includes(each))))
    return SAFE_FOR.shell | NO_QUOTE;
  if (isEscaped && /["']/.test(source)) return safeFor(['sql', 'code']);
  if (source === "'" && replacement === "''") return SAFE_FOR.sql;
  if (/^(?:["`]|\\?\])$/.test(source) && replacement === source.slice(-1).repeat(2)) return SAFE_FOR.sql;
  if (source === '`' && replacement === '') return SAFE_FOR.sql;
  if (source === "'" && /^'(?:\\+'|\\?"'\\?")'$/.test(replacement)) return SAFE_FOR.shell;
  return safeWithout(pattern) || (names('/') && /^\w?$|^-$/.test(replacement) ? SAFE_FOR.file : 0);
}
