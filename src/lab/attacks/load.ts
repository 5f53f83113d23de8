import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isRecord } from '../../core/collections.ts';
import { InputError, type Problem } from '../../core/errors.ts';
import { problemsWith } from '../../core/model/problems.ts';
import { didYouMean } from '../../core/spelling.ts';
import { DiskFolder } from '../../files/disk-folder.ts';
import { type Document, spanAt } from '../../files/document.ts';
import { fileError, SourceFile } from '../../files/source-file.ts';
import { parseYaml } from '../../files/yaml.ts';
import { CHECKS_FORMAT, type Check, checkFile, type WrittenCheck } from './check.ts';
import { expandMacros } from './macros.ts';

const BUILT_IN = new URL('./checks', import.meta.url);

function writtenChecks({ value }: Document): WrittenCheck[] {
  const version = isRecord(value) ? value.edgecut_checks : undefined;
  if (version === undefined) {
    const message = `This is not a check file. One starts with \`edgecut_checks: ${CHECKS_FORMAT}\`.`;
    throw new InputError({ code: 'ERR_INVALID', message });
  }
  if (typeof version === 'number' && version > CHECKS_FORMAT) {
    const message = `This file has format ${version}, and this edgecut reads format ${CHECKS_FORMAT}. Upgrade edgecut.`;
    throw new InputError({ code: 'ERR_NEWER_VERSION', path: ['edgecut_checks'], message });
  }
  const expanded = expandMacros(value);
  const problems = problemsWith(checkFile, expanded);
  if (problems.length > 0) throw new InputError(problems);
  return checkFile.parse(expanded).checks;
}

/** Throws an `InputError` with the file and line of each problem. */
export function parseChecks(file: SourceFile): Check[] {
  const document = parseYaml(file);
  try {
    return writtenChecks(document).map(({ title, compromised_if, served_if, ...check }, at) => ({
      ...check,
      kind: compromised_if ? 'attack' : 'benign',
      title: { fr: title.en, ...title },
      effects: { ...compromised_if, ...served_if },
      file: file.path,
      line: spanAt(document, ['checks', at]).line,
    }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, span: spanAt(document, problem.path ?? []) })));
  }
}

function filesAt(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => /\.ya?ml$/i.test(name));
  if (names.length === 0) throw fileError('ERR_NOTHING_TO_CHECK', path, 'This folder holds no .yaml file.');
  return names.sort().map((name) => join(path, name));
}

function read(path: string, shownAs: string): SourceFile {
  const real = existsSync(path) && realpathSync(path);
  const file = real && new DiskFolder(dirname(real)).read(basename(real));
  if (!file) throw fileError('ERR_UNREADABLE', path, 'There is no such file or folder.');
  return new SourceFile(shownAs.replaceAll('\\', '/'), file.text);
}

function repeatedIds(checks: Check[]): Problem[] {
  const seen = new Map<string, Check>();
  return checks.flatMap((check): Problem[] => {
    const { id, file, line } = check;
    const earlier = seen.get(id);
    seen.set(id, check);
    if (!earlier) return [];
    const message = `The id \`${id}\` is also used at ${earlier.file}:${earlier.line}. Rename one of the two.`;
    return [{ code: 'ERR_INVALID', span: { file, line, column: 1 }, message }];
  });
}

/** The checks in these files and folders or, with none named, the built-in suite. */
export function loadChecks(paths: string[] = []): Check[] {
  const files =
    paths.length > 0
      ? [...new Set(paths.flatMap(filesAt))].map((path) => read(path, path))
      : filesAt(fileURLToPath(BUILT_IN)).map((path) => read(path, `checks/${basename(path)}`));
  const checks = files.flatMap(parseChecks);
  const problems = repeatedIds(checks);
  if (problems.length > 0) throw new InputError(problems);
  return checks;
}

/** The checks with one of these ids, or of one of these risks, such as `LLM01`. */
export function selectChecks(checks: Check[], names: string[]): Check[] {
  const namesOf = ({ id, owasp }: Check): string[] => [id, ...owasp, ...owasp.map((risk) => risk.slice(0, 5))];
  const known = new Set(checks.flatMap(namesOf));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined) {
    const message = `No check has the id or risk \`${unknown}\`.${didYouMean(unknown, known)}`;
    throw new InputError({ code: 'ERR_USAGE', message });
  }
  return checks.filter((check) => namesOf(check).some((name) => names.includes(name)));
}
