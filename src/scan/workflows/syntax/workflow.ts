import { appendTo, isRecord } from '../../../core/collections.ts';
import type { SourceFile } from '../../../files/source-file.ts';
import { parseYaml } from '../../../files/yaml.ts';
import { Place } from './place.ts';

export type Mapping = Record<string, unknown>;

export const mapping = (value: unknown): Mapping => (isRecord(value) ? value : {});

/** A setting that may be one string or a list of them. */
export const strings = (value: unknown): string[] =>
  (Array.isArray(value) ? value : [value]).filter((item): item is string => typeof item === 'string');

export interface StepDefinition {
  node: Mapping;
  place: Place;
  /** `wait` ends the steps in the background. `unknown` is a form that edgecut does not know. */
  kind: 'run' | 'uses' | 'wait' | 'unknown';
  /** The next steps start before it ends, so its failure stops none of them until a `wait`. */
  isBackground: boolean;
}

export interface JobDefinition {
  id: string;
  node: Mapping;
  place: Place;
  needs: string[];
  /** Empty for a job that calls a workflow. */
  steps: StepDefinition[];
}

export interface Workflow {
  file: SourceFile;
  place: Place;
  /** What `workflow_run` calls it. */
  name: string;
  top: Mapping;
  triggers: Map<string, Mapping>;
  /** Each job comes after those that it needs. */
  jobs: Map<string, JobDefinition>;
}

function invalid({ document, path }: Place, message: string): Error {
  const { start, keyStart = start } = document.range(path);
  return document.file.error('ERR_INVALID', keyStart, message);
}

function kindOf(node: Mapping): StepDefinition['kind'] {
  if (typeof node.uses === 'string') return 'uses';
  if (node.run != null && typeof node.run !== 'object') return 'run';
  return ['wait', 'wait-all', 'cancel', 'parallel'].some((key) => key in node) ? 'wait' : 'unknown';
}

/** One flat list. The steps of a group, such as `parallel`, come before the step that holds them. */
export function readSteps(steps: unknown, list: Place, isInGroup = false): StepDefinition[] {
  if (!Array.isArray(steps)) throw invalid(list, 'Expected a list of `steps`. Start each step with `- `.');
  const read: StepDefinition[] = [];
  for (const [index, written] of steps.entries()) {
    const [node, place] = [mapping(written), list.child(index)];
    const kind = kindOf(node);
    if (kind === 'wait' || kind === 'unknown')
      for (const [key, inner] of Object.entries(node))
        if (Array.isArray(inner) && inner.some(isRecord)) read.push(...readSteps(inner, place.child(key), true));
    read.push({ node, place, kind, isBackground: isInGroup || (node.background ?? false) !== false });
  }
  return read;
}

function readJobs(jobs: Mapping, list: Place): Map<string, JobDefinition> {
  const read = new Map<string, JobDefinition>();
  const waiting = new Map<string, number>();
  const dependants = new Map<string, string[]>();
  const ready: string[] = [];
  for (const [id, node] of Object.entries(jobs)) {
    const place = list.child(id);
    if (!isRecord(node)) throw invalid(place, `The job \`${id}\` is not a mapping. Give it \`steps\`.`);
    const needs = [...new Set(strings(node.needs))];
    const steps = typeof node.uses === 'string' ? [] : readSteps(node.steps, place.child('steps'));
    read.set(id, { id, node, place, needs, steps });
    for (const need of needs) {
      if (!Object.hasOwn(jobs, need))
        throw invalid(place.child('needs'), `There is no job \`${need}\`. Correct or remove it.`);
      appendTo(dependants, need, id);
    }
    if (needs.length === 0) ready.push(id);
    else waiting.set(id, needs.length);
  }
  for (const id of ready) {
    waiting.delete(id);
    for (const next of dependants.get(id) ?? []) {
      waiting.set(next, (waiting.get(next) ?? 0) - 1);
      if (waiting.get(next) === 0) ready.push(next);
    }
  }
  const [stuck] = waiting.keys();
  if (stuck) throw invalid(list.child(stuck, 'needs'), 'These jobs need each other in a loop. Break the loop.');
  return new Map(ready.map((id) => [id, read.get(id) as JobDefinition]));
}

/** Undefined for a file that is wholly commented out. Throws `InputError` for one that GitHub could not run. */
export function readWorkflow(file: SourceFile): Workflow | undefined {
  const document = parseYaml(file);
  const [top, place] = [document.value, new Place(document)];
  if (top == null) return undefined;
  if (!isRecord(top) || !isRecord(top.jobs) || !top.on) {
    const message = 'This is not a workflow: it needs `on` and `jobs`. Mend it, move it, or list it under `exclude`.';
    throw invalid(place, message);
  }
  const events = isRecord(top.on) ? Object.entries(top.on) : strings(top.on).map((event) => [event, {}] as const);
  return {
    file,
    place,
    name: String(top.name ?? file.path),
    top,
    triggers: new Map(events.map(([event, filters]) => [event, mapping(filters)])),
    jobs: readJobs(top.jobs, place.child('jobs')),
  };
}
