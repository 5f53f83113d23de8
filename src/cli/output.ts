import { formatProblem, type Problem } from '../core/errors.ts';
import { escapeTerminal } from '../guards/escape.ts';

/** Whether text for standard output gets colours. */
export function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR === undefined ? process.stdout.isTTY === true && TERM !== 'dumb' : FORCE_COLOR !== '0';
}

/** Writes a result to a file, whole or not at all, or else to standard output. */
export async function writeResult(text: string | Generator<string>, file?: string): Promise<void> {
  const pieces = typeof text === 'string' ? [text] : text;
  if (file !== undefined) return (await import('../project/edit/save.ts')).saveFile(file, [...pieces].join(''));
  for (const piece of pieces) await new Promise((written) => process.stdout.write(piece, written));
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function printProblems(problems: readonly Problem[]): void {
  process.stderr.write(problems.map((problem) => `edgecut: ${escapeTerminal(formatProblem(problem))}\n`).join(''));
}

const PROGRESS_AFTER_MS = 1000;
const PROGRESS_EVERY_MS = 100;

/** A status line on a terminal, shown once a run has taken a second. */
export function progressLine(verb = 'Scanning'): {
  update(what: string, done: number, total: number): void;
  clear(): void;
} {
  let nextAt = process.stderr.isTTY ? performance.now() + PROGRESS_AFTER_MS : Number.POSITIVE_INFINITY;
  let isShown = false;
  return {
    update(what, done, total) {
      if (nextAt === Number.POSITIVE_INFINITY || performance.now() < nextAt) return;
      nextAt = performance.now() + PROGRESS_EVERY_MS;
      isShown = true;
      process.stderr.write(`\r\x1b[K${verb} ${what}: ${done} of ${total}`);
    },
    clear() {
      if (isShown) process.stderr.write('\r\x1b[K');
    },
  };
}
