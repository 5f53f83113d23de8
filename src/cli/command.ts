import type { Command } from 'commander';

export const EXIT = { ok: 0, fail: 1, badInput: 2 } as const;

/** A file in `commands/` adds its arguments, options and action to the command that it is given. */
export interface CommandModule {
  define(command: Command): void;
  /** Runs it when no option is given, which spares a small check the start of the parser. */
  runPlain?(operands: string[]): Promise<void>;
}
