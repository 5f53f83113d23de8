import { isPlainObject } from './arguments.ts';
import { ADDRESS } from './destinations.ts';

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

/** Tools take `To`, `to[]` and `to` for one name. */
const folded = (name: string): string => name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');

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

  /** @param open What is left of the paths that lead here. */
  const visit = (value: unknown, open: readonly string[]): boolean => {
    if (Array.isArray(value)) return value.every((item) => visit(item, open));
    if (!isPlainObject(value)) {
      if (typeof value === 'string') parts.content.push(value);
      return open.length === 0 || value === undefined || value === null;
    }
    return Object.entries(value).every(([key, item]) => {
      if (open.includes(key)) return collect(item, parts.declared);
      const deeper = open.flatMap((path) => (path.startsWith(`${key}.`) ? path.slice(key.length + 1) : []));
      if (deeper.length > 0) return visit(item, deeper);
      parts.content.push(key);
      return suggestive.includes(folded(key)) && typeof item !== 'boolean'
        ? collect(item, parts.implied)
        : visit(item, []);
    });
  };
  return visit(args, paths) ? parts : undefined;
}
