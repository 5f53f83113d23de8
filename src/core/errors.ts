/** A place in a file. Lines and columns start at 1, and the path has forward slashes. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
}

export type InputErrorCode =
  | 'ERR_SYNTAX'
  | 'ERR_INVALID'
  | 'ERR_UNREADABLE'
  | 'ERR_TOO_LARGE'
  | 'ERR_NEWER_VERSION'
  | 'ERR_NOTHING_TO_CHECK'
  | 'ERR_USAGE';

/** One thing wrong with the input. The message says what to change. */
export interface Problem {
  code: InputErrorCode;
  message: string;
  span?: Span;
  /** Where in a plain object, such as `['sessions', 'reviewer', 'tools', 0]`. */
  path?: readonly (string | number)[];
}

export function formatProblem({ span, path, message }: Problem): string {
  if (span) return `${span.file}:${span.line}:${span.column}: ${message}`;
  return path?.length ? `${path.join('.')}: ${message}` : message;
}

/** Bad input or usage. The command prints every problem and exits with status 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly code: InputErrorCode;
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[], options?: ErrorOptions) {
    const list = [problems].flat();
    super(list.map(formatProblem).join('\n'), options);
    this.code = list[0]?.code ?? 'ERR_INVALID';
    this.problems = list;
  }
}

export const usageError = (message: string): InputError => new InputError({ code: 'ERR_USAGE', message });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
