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

const PROGRESS_AFTER_MS = 300;
const PROGRESS_EVERY_MS = 100;

/** A status line on a terminal, shown early, since a long stage that follows cannot stop to show it. */
export function progressLine(verb = 'Scanning'): {
  update(what: string, done: number, total: number): void;
  /** Names a stage that has nothing to count. */
  stage(name: string): void;
  clear(): void;
} {
  const firstAt = Date.now() + PROGRESS_AFTER_MS;
  let nextAt = firstAt;
  let isShown = false;
  const show = (line: string, notBefore: number): void => {
    if (Date.now() < notBefore || !process.stderr.isTTY) return;
    nextAt = Date.now() + PROGRESS_EVERY_MS;
    isShown = true;
    process.stderr.write(`\r\x1b[K${line}`);
  };
  return {
    update: (what, done, total) => show(`${verb} ${what}: ${done} of ${total}`, nextAt),
    stage: (name) => show(name, firstAt),
    clear() {
      if (isShown) process.stderr.write('\r\x1b[K');
      isShown = false;
    },
  };
}
