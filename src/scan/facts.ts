import { InputError, type Problem, type Span } from '../core/errors.ts';
import type { Detail } from '../core/model/details.ts';
import type { ElementOf } from '../core/model/schema.ts';
import type { Section } from '../core/model/vocabulary.ts';
import type { Warning } from '../core/report.ts';
import type { Folder } from '../files/folder.ts';
import { legibleText, type SourceFile } from '../files/source-file.ts';

export interface DiscoveredElement {
  section: Section;
  value: object;
  detail: Detail;
}

/** Facts in a form that can pass between threads. */
export interface FactsData {
  elements: [string, DiscoveredElement][];
  files: string[];
  assumptions: string[];
  skipped: [string, string][];
  problems: Problem[];
  warnings: Warning[];
}

const MAX_GLIMPSE_BYTES = 480 * 1024 * 1024;

/** What can be made out of a file that was refused. */
function glimpse(folder: Folder, path: string, refusal: InputError): string {
  if (refusal.code !== 'ERR_TOO_LARGE') return legibleText(refusal) ?? '';
  try {
    return folder.read(path, MAX_GLIMPSE_BYTES)?.text ?? '';
  } catch (error) {
    return (error instanceof InputError && legibleText(error)) || '';
  }
}

/** What the extractors found. They state facts here; `core` alone judges them. */
export class Facts {
  readonly elements = new Map<string, DiscoveredElement>();
  readonly files = new Set<string>();
  readonly assumptions = new Set<string>();
  readonly skipped = new Map<string, string>();
  /** The entries of `skipped` whose name says that they are tests or dependencies. */
  readonly skippedByName = new Set<string>();
  /** The paths in those, and in examples, that the product imports or starts. */
  readonly used = new Set<string>();
  readonly problems: Problem[] = [];
  readonly warnings: Warning[] = [];
  readonly #merged = new Set<string>();

  data(): FactsData {
    const { elements, files, assumptions, skipped, problems, warnings } = this;
    return {
      elements: [...elements],
      files: [...files],
      assumptions: [...assumptions],
      skipped: [...skipped],
      problems,
      warnings,
    };
  }

  /** Adds what was found apart. A fault in a file that several parts have read is reported once. */
  merge({ elements, files, assumptions, skipped, problems, warnings }: FactsData): void {
    const isNew = (entry: object): boolean => this.#merged.size < this.#merged.add(JSON.stringify(entry)).size;
    for (const [id, element] of elements) if (!this.elements.has(id)) this.elements.set(id, element);
    for (const file of files) this.checked(file);
    for (const sentence of assumptions) this.assume(sentence);
    for (const [file, reason] of skipped) this.skip(file, reason);
    for (const problem of problems) if (isNew(problem)) this.problems.push(problem);
    for (const warning of warnings) if (isNew(warning)) this.warnings.push(warning);
  }

  /**
   * Adds an element and returns its id. If the id is taken, the earlier element stays, so a shared one can be added by
   * each of its users. Build ids from names, never from positions, so that they survive moved lines, and keep `:` out.
   * Name a session's own outlets `SESSION/NAME`: finding ids then shorten to `injection:SESSION:NAME`.
   */
  add<S extends Section>(section: S, id: string, value: ElementOf<S>, detail: Detail = {}): string {
    if (!this.elements.has(id)) this.elements.set(id, { section, value, detail });
    return id;
  }

  /** Records a file as checked, whether or not it holds an agent. */
  checked(file: string): void {
    this.files.add(file);
  }

  /** Records, as one sentence, something that the files do not settle. Repeats are shown once. */
  assume(sentence: string): void {
    this.assumptions.add(sentence);
  }

  /** Records something that a user should look at, and that fails nothing. */
  warn(span: Pick<Span, 'file' | 'line'> | undefined, message: string, kind: Warning['kind'] = 'unread'): void {
    this.warnings.push({ kind, message, file: span?.file, line: span?.line });
  }

  skip(file: string, reason: string): void {
    this.skipped.set(file, reason);
  }

  /** Reads a file that may well be of no interest, so that an unreadable one is skipped unless what shows of it `matters`. */
  peek(folder: Folder, path: string, matters?: (text: string) => boolean, maxBytes?: number): SourceFile | undefined {
    try {
      return folder.read(path, maxBytes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (matters?.(glimpse(folder, path, error))) this.problems.push(...error.problems);
      else this.skip(path, 'could not be read');
      return undefined;
    }
  }

  /** Runs the work on one file. If the file is bad, the run ends with status 2, but the other files are still read. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems) this.problems.push(problem);
      return undefined;
    }
  }
}
