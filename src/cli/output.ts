import { fstatSync, statSync, writeSync } from 'node:fs';
import { formatProblem, type Problem } from '../core/errors.ts';
import { escapeTerminal } from '../guards/escape.ts';
import { EXIT } from './command.ts';

const [STDOUT, STDERR] = [1, 2];

/** A terminal needs `process.stdout`. A file or a pipe does not, and loading Node's streams is a tenth of a small check. */
function mayBeTerminal(descriptor = STDOUT): boolean {
  if (process.platform === 'win32') return true;
  const output = fstatSync(descriptor);
  return output.isCharacterDevice() && output.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev;
}

/** A reader such as `head` may close the pipe early, which is no fault. */
function onOutputError({ code, message }: NodeJS.ErrnoException): void {
  if (code === 'EPIPE') return;
  process.stderr.write(`edgecut: The output cannot be written (${code ?? message}).\n`);
  process.exit(EXIT.badInput);
}

let stream: NodeJS.WriteStream | undefined;

/** `process.stdout`, with its errors handled. */
export function outputStream(): NodeJS.WriteStream {
  stream ??= process.stdout.on('error', onOutputError);
  return stream;
}

async function print(text: string): Promise<void> {
  let rest = Buffer.from(text);
  try {
    if (!stream && !mayBeTerminal()) while (rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch (error) {
    // A pipe that does not block is full, and the stream can wait for it.
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return onOutputError(error as Error);
  }
  if (rest.length > 0) await new Promise((written) => outputStream().write(rest, written));
}

/** Whether text for standard output gets colours. */
export function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR !== undefined) return FORCE_COLOR !== '0';
  return mayBeTerminal() && process.stdout.isTTY === true && TERM !== 'dumb';
}

/** Writes a result to a file, whole or not at all, or else to standard output. */
export async function writeResult(text: string | Generator<string>, file?: string): Promise<void> {
  const pieces = typeof text === 'string' ? [text] : text;
  if (file !== undefined) return (await import('../project/edit/save.ts')).saveFile(file, [...pieces].join(''));
  for (const piece of pieces) await print(piece);
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function printProblems(problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  process.stderr.write(problems.map((problem) => `edgecut: ${escapeTerminal(formatProblem(problem))}\n`).join(''));
}

const PROGRESS_EVERY_MS = 100;

/** A status line on a terminal, which the next replaces. */
export function progressLine(verb = 'Scanning'): {
  update(what: string, done: number, total: number): void;
  /** Names a stage that has nothing to count. It shows at once, since the stage cannot stop to show it later. */
  stage(name: string): void;
  clear(): void;
} {
  const isTerminal = mayBeTerminal(STDERR) && process.stderr.isTTY && process.env.TERM !== 'dumb';
  let nextAt = Date.now() + PROGRESS_EVERY_MS;
  let isShown = false;
  const show = (line: string, notBefore: number): void => {
    if (!isTerminal || Date.now() < notBefore) return;
    nextAt = Date.now() + PROGRESS_EVERY_MS;
    isShown = true;
    process.stderr.write(`\r\x1b[K${line}`);
  };
  return {
    update: (what, done, total) => show(`${verb} ${what}: ${done} of ${total}`, nextAt),
    stage: (name) => show(name, 0),
    clear() {
      if (isShown) process.stderr.write('\r\x1b[K');
      isShown = false;
    },
  };
}
