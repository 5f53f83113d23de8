import type { SanitiserRow, SinkRow } from '../../knowledge/libraries/rows.ts';

export type Use = Exclude<SinkRow['kind'], 'process' | 'query' | 'reply'>;

/** What happens to text on one edge, as bits. One bit for each use says that the text is now safe for it. */
export const SAFE_FOR: Record<Use, number> = {
  code: 1,
  shell: 2,
  program: 4,
  sql: 8,
  file: 16,
  fetch: 32,
  send: 64,
  html: 128,
  image: 256,
};
export const SAFE = 511;
/** The edge rests on a name, and not on what the value is known to be. */
export const GUESSED = 512;
/** A person is asked before the text goes on. */
export const CONFIRMED = 1024;
/** The text is pasted into other text. */
export const PASTED = 2048;
/** The code names the program, so the text can at most add options to it. */
export const OPTIONS = 4096;
/** The text is the word that an interpreter runs. */
export const INTERPRETED = 8192;
/** The text is split into words, and several of its items become words of a command. Together they allow any option. */
export const SPLIT = 16_384;
export const SPREAD = 32_768;

/** The text was tested not to start with a dash. */
export const NO_OPTION = 262_144;
/** The text was tested to hold no `..`, and not to be an absolute path. Together they keep it inside a folder. */
export const NO_PARENT = 524_288;
export const RELATIVE = 1_048_576;
/** The text is put into a table or a cache. */
export const STORED = 2_097_152;
/** The code's own escaping has dealt with each `<`, and with each `"`, for markup or for a shell. */
export const NO_TAG = 4_194_304;
export const NO_QUOTE = 8_388_608;
/** The text is escaped for a string of a script, and that script is quoted as one word. Together they suit a shell line. */
export const IN_STRING = 33_554_432;
export const QUOTED_SCRIPT = 16_777_216;
/** The call picks among several functions. */
export const DISPATCHED = 65_536;
/** The way is too long, or has too many turns that the program may never take, for it to be certain. */
export const UNSURE = 131_072;

/**
 * Each rise in doubt makes a way less likely to be one that the program really takes. Once there is any, each further
 * call adds a `hop`. From `guess` on a way is no longer certain, from `possible` on it does not show that an agent holds a
 * tool, and past `limit` it is not followed. A path is `widened` where a limit makes it stand for more fields than hold text.
 */
export const DOUBT = { hop: 1, dispatch: 3, stored: 3, widened: 3, shared: 5, guess: 8, possible: 16, limit: 22 };

export const safeFor = (uses: readonly Use[]): number => uses.reduce((marks, use) => marks | SAFE_FOR[use], 0);

export const safeAfter = (rows: readonly SanitiserRow[]): number =>
  rows.reduce((marks, { clears = [] }) => marks | (clears === 'all' ? SAFE : safeFor(clears)), 0);
