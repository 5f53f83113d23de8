import { isRecord } from '../collections.ts';
import type { Problem } from '../errors.ts';
import { modelProblems } from './problems.ts';
import { emptyModel } from './references.ts';
import type { Model } from './schema.ts';
import { surelyFits } from './surely-fits.ts';
import { FORMAT_VERSION, SECTIONS } from './vocabulary.ts';

type Mapping = Record<string, unknown>;

export interface Shape {
  /** Sound once there are no problems and nothing is missing. */
  model: Model;
  problems: Problem[];
  /** Required fields that elements lack. A correction of a discovered element may leave them out. */
  missing: Problem[];
  /** The ids of elements with a problem, which cannot be checked any further. */
  broken: Set<unknown>;
}

/** YAML gives null for a key with nothing after it, which for a section or an element means "empty". */
function withEmptyValuesFilled(file: Mapping): Mapping {
  const filled = Object.fromEntries(Object.entries(file).filter(([, value]) => value !== null));
  for (const section of SECTIONS) {
    const elements = filled[section];
    if (!isRecord(elements) || !Object.values(elements).includes(null)) continue;
    filled[section] = Object.fromEntries(Object.entries(elements).map(([id, element]) => [id, element ?? {}]));
  }
  return filled;
}

/** Checks keys, types and values, but not how elements refer to each other. */
export function checkShape(input: unknown): Shape {
  const shape: Shape = { model: emptyModel(), problems: [], missing: [], broken: new Set() };
  if (!isRecord(input) || !['edgecut', ...SECTIONS].some((key) => key in input)) {
    shape.problems.push({
      code: 'ERR_INVALID',
      path: [],
      message: 'This is not a threat model. A threat model is a mapping that starts with `edgecut: 1`.',
    });
    return shape;
  }
  if (typeof input.edgecut === 'number' && input.edgecut > FORMAT_VERSION) {
    const message = `This threat model has format ${input.edgecut}, and this edgecut reads format ${FORMAT_VERSION}. Upgrade edgecut.`;
    shape.problems.push({ code: 'ERR_NEWER_VERSION', path: ['edgecut'], message });
    return shape;
  }
  const file = withEmptyValuesFilled(input);
  for (const { isMissing, ...problem } of surelyFits(file) ? [] : modelProblems(file)) {
    const isElementField = problem.path.length === 3 && SECTIONS.some((section) => section === problem.path[0]);
    (isMissing && isElementField ? shape.missing : shape.problems).push(problem);
  }
  const sections = { ...shape.model };
  Object.assign(shape.model, file);
  for (const section of SECTIONS) {
    const elements = isRecord(file[section]) ? file[section] : {};
    // The schema library passes over this one key without checking it.
    if (Object.hasOwn(elements, '__proto__')) {
      shape.problems.push({
        code: 'ERR_INVALID',
        path: [section, '__proto__'],
        message: '`__proto__` cannot be an id. Rename it.',
      });
    }
    shape.model[section] = Object.assign(sections[section], elements) as never;
  }
  for (const { path } of shape.problems) shape.broken.add(path?.[1]);
  return shape;
}
