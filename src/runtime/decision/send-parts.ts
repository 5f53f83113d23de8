import { isPlainObject } from './arguments.ts';
import { ADDRESS } from './destinations.ts';
import { findForeignLink } from './links.ts';
import { UnicodePattern } from './unicode-pattern.ts';

/** The arguments of a send, sorted by what they do. */
export interface SendParts {
  /** The values of the arguments that the model names as destinations. */
  declared: string[];
  /** The values of other arguments that a tool may read as destinations, such as a `bcc` that the model left out. */
  implied: string[];
  /** Every other string, keys included. */
  content: string[];
}

const USUAL_NAMES = ['TO', 'CC', 'BCC', 'RECIPIENT', 'RECIPIENTS'];

/** The last words of a name such as `sms_to`, `phoneNumber` or `channel_id`. */
const DESTINATION_NAME =
  /(?:^|_)(?:to|b?cc|recipient|receiver|destination|dest|phone|mobile|tel|msisdn|fax|channel|room|chat|e?mail|addr|address|url|uri|href|link|host|hostname|domain|endpoint|webhook|callback|server|ip|iban|wallet)(?:_?(?:id|name|number|no|address|list))?(?:e?s)?$/;
/** A whole value that is a telephone number or a channel. */
const DESTINATION_VALUE = /^(?:\+\d[\d ().-]{6,20}|#(?![\da-f]{3,8}$)[a-z][\w-]{1,80})$/i;
const WEB_ADDRESS = /^\s*(?:(?:https?|wss?|s?ftp):|www\.|\/\/)/i;
const PATH_NAME = /(?:^|_)(?:path|file|filename|dir|directory|folder|glob|pattern)s?$/;

const snakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/_$/, '');

/** The values that a tool may take for destinations, by their names or their looks, where nothing declares any. */
export function destinationsIn(args: Record<string, unknown>): string[] {
  const found = new Set<string>();
  const open: [name: string, value: unknown][] = [['', args]];
  const seen = new Set<unknown>();
  for (const [name, value] of open) {
    if (typeof value === 'object' && value !== null) {
      if (seen.has(value)) continue;
      seen.add(value);
      for (const [key, item] of Object.entries(value)) open.push([Array.isArray(value) ? name : snakeCase(key), item]);
    } else if (typeof value === 'string' && value !== '') {
      const isLink = (): boolean =>
        !PATH_NAME.test(name) && !/\s/.test(value.trim()) && findForeignLink(value, () => false) !== undefined;
      if (DESTINATION_NAME.test(name) || DESTINATION_VALUE.test(value) || WEB_ADDRESS.test(value) || isLink())
        found.add(value);
    }
  }
  return [...found];
}

const PUNCTUATION = new UnicodePattern(String.raw`[^\p{L}\p{N}]`, 'gu');

/** Tools take `To`, `to[]` and `to` for one name. */
const folded = (name: string): string => PUNCTUATION.replace(name.toUpperCase(), () => '');

function splitAddresses(value: string): string[] {
  const pieces = value.split(/ ?[,;] ?/);
  return pieces.every((piece) => ADDRESS.test(piece)) ? pieces : [value];
}

/**
 * Undefined when a destination is neither absent, a string nor a list of strings.
 * @param args JSON of bounded depth.
 * @param paths Argument names. `message.to` reaches into an object, or into each object of a list.
 */
export function sendPartsOf(args: Record<string, unknown>, paths: readonly string[]): SendParts | undefined {
  const parts: SendParts = { declared: [], implied: [], content: [] };
  const suggestive = [...USUAL_NAMES, ...paths.map((path) => folded(path.slice(path.lastIndexOf('.') + 1)))];

  const collect = (value: unknown, into: string[]): boolean =>
    [value ?? []].flat().every((item) => {
      if (typeof item !== 'string') return false;
      if (item !== '') for (const one of splitAddresses(item)) into.push(one);
      return true;
    });

  /**
   * @param open What is left of the paths that lead here.
   * @param isNamed The argument's name says that it is a destination.
   */
  const visit = (value: unknown, open: readonly string[], isNamed = false): boolean => {
    if (Array.isArray(value)) return value.every((item) => visit(item, open, isNamed));
    if (!isPlainObject(value)) {
      if (isNamed && typeof value === 'number') parts.implied.push(String(value));
      else if (typeof value === 'string' && (isNamed || DESTINATION_VALUE.test(value))) collect(value, parts.implied);
      else if (typeof value === 'string') parts.content.push(value);
      return open.length === 0 || value === undefined || value === null;
    }
    return Object.entries(value).every(([key, item]) => {
      if (open.includes(key)) return collect(item, parts.declared);
      const deeper = open.flatMap((path) => (path.startsWith(`${key}.`) ? path.slice(key.length + 1) : []));
      if (deeper.length > 0) return visit(item, deeper);
      parts.content.push(key);
      return suggestive.includes(folded(key)) && typeof item !== 'boolean'
        ? collect(item, parts.implied)
        : visit(item, [], DESTINATION_NAME.test(snakeCase(key)));
    });
  };
  return visit(args, paths) ? parts : undefined;
}
