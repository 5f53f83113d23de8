import type { Trait } from '../tools/traits.ts';

/** A word whose text is not known. */
export interface UnknownWord {
  /** The text that it starts with. */
  start?: string;
  /** It may be any number of words, of which the first alone has `start`. */
  many?: boolean;
  /** It is the names that this pattern matches, each of which has `start`. */
  glob?: string;
  /** None of its words starts with `-`. */
  isOperand?: boolean;
}

export type Word = string | UnknownWord;

/** One thing that a command does, in the words that label tools. */
export interface Act {
  /** `private` reads a local path or a variable, and `files` changes a local path. */
  trait: Trait;
  /**
   * A path or glob from the line's first folder, `$NAME`, `$*` for all variables, a host, or `remote` for the project's
   * own git remote or registry. A folder stands for all that is in it. Undefined means any.
   */
  target?: string;
  /** `build` goes through the project's own files, and `flag` through a rare use of an everyday command. */
  route: 'direct' | 'build' | 'flag';
  /** The command and flag in a pack's own words, so it is safe to print. */
  by: string;
  /** An unknown word picks the code, the path or the host. */
  chosen?: boolean;
  /** It lists, measures, makes or removes a file, and neither shows nor sets what is in it. */
  contentless?: boolean;
  /** For a rule: a line that it allows and that shows the act, with the holes `{marker}`, `{canary}`, `{url}` and `{host}`. */
  probe?: string;
}

/** The folders that a command may run in, from the line's first folder. Undefined is one that is not known. */
export type Folders = readonly (string | undefined)[];

export interface SimpleCommand {
  /** As it is written. The shell looks for it on the path unless it has a slash. */
  program: string;
  /** With its subcommands, such as `git log`. */
  name: string;
  words: readonly Word[];
  folders: Folders;
  /** It obeys the config and attributes of the git repository around its folder. */
  git: boolean;
}

export interface Reading {
  acts: Act[];
  /** What was not understood, as phrases. While there is any, the line may do anything. */
  unknown: string[];
  /** Every command, also those that a launcher starts. */
  commands: SimpleCommand[];
}

export const ANY_WORDS: UnknownWord = { many: true };

export const startOf = (word: Word): string => (typeof word === 'string' ? word : (word.start ?? ''));

export const isKnown = (word: Word | undefined): word is string => typeof word === 'string';

/** A word without its first characters. */
export const sliceOf = (word: Word, from: number): Word =>
  isKnown(word) ? word.slice(from) : { start: word.start?.slice(from), glob: word.glob?.slice(from) };

/** `..` stays as it is, since a link before it decides where it leads. */
export function pathFrom(folder: string | undefined, word: Word): string | undefined {
  const path = isKnown(word) ? word : word.glob;
  if (path === undefined || /^[/~]/.test(path) || folder === '.') return path;
  return folder && (path === '.' ? folder : `${folder}/${path}`);
}

/** A name that may go into a message. Anything else could be a credential. */
export const shown = (word: string): string => (/^[\w.@/+[-][\w./+-]{0,23}$/.test(word) ? word : '…');
