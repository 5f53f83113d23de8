import { checkText, GuardError } from '../limits.ts';
import { guardStream } from '../stream.ts';
import { Context, type Removal } from './context.ts';
import { hostCheck } from './hosts.ts';
import { Scanner } from './scanner.ts';

export interface SanitizeOutputOptions {
  /** Hosts that links and images may name: `example.com`, `*.example.com`, `example.com:8443`. None by default. */
  allowHosts?: readonly string[];
  /** Whether addresses such as `/help` stay. They lead to the host of the page that shows the text. Default: true. */
  allowRelative?: boolean;
  /** Choose `html` if the text goes anywhere but into a CommonMark renderer. Nothing is then trusted to be code. */
  format?: 'markdown' | 'html';
  /** Called for each change, with its place in the input. */
  onRemove?: (removal: Removal) => void;
}

function createScanner({
  allowHosts = [],
  allowRelative = true,
  format = 'markdown',
  onRemove,
}: SanitizeOutputOptions): Scanner {
  if (format !== 'markdown' && format !== 'html')
    throw new GuardError('ERR_INVALID', '`format` must be `markdown` or `html`.');
  return new Scanner(new Context({ allows: hostCheck(allowHosts), allowRelative }, format === 'html', onRemove));
}

/** Returns markdown from which no request can reach a host off the allowlist, and in which no script runs. */
export function sanitizeOutput(markdown: string, options: SanitizeOutputOptions = {}): string {
  checkText(markdown);
  return createScanner(options).scan(markdown, true)[0];
}

/** `sanitizeOutput` for a stream. The result is the same however the text is cut into chunks. */
export function sanitizeOutputStream(options: SanitizeOutputOptions = {}): TransformStream<string, string> {
  const scanner = createScanner(options);
  return guardStream((held, ended) => scanner.scan(held, ended));
}
