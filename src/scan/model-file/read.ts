import { posix } from 'node:path';
import { isRecord } from '../../core/collections.ts';
import { InputError, type Problem, type Span } from '../../core/errors.ts';
import { checkShape } from '../../core/model/check-shape.ts';
import { emptyModel } from '../../core/model/references.ts';
import type { Model } from '../../core/model/schema.ts';
import { FORMAT_VERSION, SECTIONS } from '../../core/model/vocabulary.ts';
import { type Document, spanAt } from '../../files/document.ts';
import type { Folder } from '../../files/folder.ts';
import { parseJson } from '../../files/json.ts';
import { fileError, type SourceFile } from '../../files/source-file.ts';
import { parseYaml } from '../../files/yaml.ts';
import { formatOf } from './names.ts';

const MAX_INCLUDE_DEPTH = 64;
const SETTINGS = ['repository', 'fix', 'runtime'] as const;

export const parseModelDocument = (file: SourceFile): Document =>
  formatOf(file) === 'json' ? parseJson(file) : parseYaml(file);

/** A model file with all that it includes. How its elements fit together is checked once discovery has run. */
export class DeclaredModel {
  readonly model: Model = emptyModel();
  /** The main file first. */
  readonly documents: Document[] = [];
  /** For each element, the file that declares it and its place there. */
  readonly declarations = new Map<string, { document: Document; span: Span }>();
  readonly problems: Problem[] = [];
  /** Required fields that are left out, which is right for a correction of a discovered element alone. */
  readonly missing: Problem[] = [];
  readonly broken = new Set<unknown>();
  /** The files that `packs` names, not yet parsed. */
  readonly packFiles: SourceFile[] = [];
  readonly #folder: Folder;
  readonly #read = new Set<string>();

  constructor(folder: Folder, path: string) {
    this.#folder = folder;
    const file = folder.read(path);
    if (!file) throw fileError('ERR_UNREADABLE', path, 'This file does not exist. Check the path and any link.');
    this.#add(file, []);
  }

  /** Gives a problem with an element its place in the file that declares it. */
  locate(problem: Problem): Problem {
    const document = this.declarations.get(String(problem.path?.[1]))?.document;
    return document ? located(document, problem) : problem;
  }

  #add(file: SourceFile, includedBy: readonly string[]): void {
    this.#read.add(file.path);
    const document = parseModelDocument(file);
    this.documents.push(document);
    const isPart = includedBy.length > 0 && isRecord(document.value ?? {});
    const { model, problems, missing, broken } = checkShape(
      isPart ? { edgecut: FORMAT_VERSION, ...(document.value as object) } : document.value,
    );
    for (const problem of problems) this.problems.push(located(document, problem));
    for (const problem of missing) this.missing.push(located(document, problem));
    for (const id of broken) this.broken.add(id);
    this.#addElements(document, model);
    if (problems.some(({ path }) => !SECTIONS.some((section) => section === path?.[0]))) return;
    this.#addSettings(document, model);
    for (const [at, target] of (model.packs ?? []).entries()) {
      const pack = this.#open(target, spanAt(document, ['packs', at]));
      if (!this.packFiles.some(({ path }) => path === pack.path)) this.packFiles.push(pack);
    }
    for (const [at, target] of (model.include ?? []).entries()) {
      this.#include(target, spanAt(document, ['include', at]), [...includedBy, file.path]);
    }
  }

  #addElements(document: Document, part: Model): void {
    for (const section of SECTIONS) {
      for (const id in part[section]) {
        const span = spanAt(document, [section, id]);
        const earlier = this.declarations.get(id)?.span;
        if (earlier) {
          const message = `The id \`${id}\` is also declared at ${earlier.file}:${earlier.line}. Rename one of the two.`;
          this.problems.push({ code: 'ERR_INVALID', span, message });
        } else {
          this.declarations.set(id, { document, span });
          this.model[section][id] = part[section][id] as never;
        }
      }
    }
  }

  #addSettings(document: Document, part: Model): void {
    this.model.name ??= part.name;
    this.model.description ??= part.description;
    if (part.accept) this.model.accept = [...(this.model.accept ?? []), ...part.accept];
    if (part.exclude) this.model.exclude = [...(this.model.exclude ?? []), ...part.exclude];
    for (const key of SETTINGS) {
      if (!part[key]) continue;
      if (this.model[key]) {
        const message = `\`${key}\` is also set in a file read earlier. Keep it in one file.`;
        this.problems.push({ code: 'ERR_INVALID', span: spanAt(document, [key]), message });
      }
      this.model[key] = part[key] as never;
    }
  }

  #refusal(span: Span, message: string): InputError {
    return new InputError([...this.problems, { code: 'ERR_INVALID', span, message }]);
  }

  /** The file that a path in a model file names. */
  #open(target: string, span: Span): SourceFile {
    const path = posix.join(posix.dirname(span.file), target.replaceAll('\\', '/'));
    if (path.startsWith('../') || /^([/\\]|[a-z]:)/i.test(target)) {
      throw this.#refusal(
        span,
        `\`${target}\` is outside the scanned folder. Use a relative path inside it, or include this file from a threat model in a folder that holds both.`,
      );
    }
    const file = this.#folder.read(path);
    if (!file) throw this.#refusal(span, `There is no file \`${path}\`. Give a path relative to this file.`);
    return file;
  }

  #include(target: string, span: Span, chain: readonly string[]): void {
    const file = this.#open(target, span);
    if (chain.includes(file.path))
      throw this.#refusal(span, `The includes form a loop: ${[...chain, file.path].join(' → ')}. Remove one of them.`);
    if (chain.length > MAX_INCLUDE_DEPTH)
      throw this.#refusal(span, `Includes nest over ${MAX_INCLUDE_DEPTH} deep. List them in the main file.`);
    if (!this.#read.has(file.path)) this.#add(file, chain);
  }
}

const located = (document: Document, problem: Problem): Problem => ({
  ...problem,
  span: spanAt(document, problem.path ?? []),
});
