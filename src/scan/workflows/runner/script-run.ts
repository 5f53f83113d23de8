import { remembered } from '../../../core/collections.ts';
import type { Place } from '../syntax/place.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { Flow, mergeVariables, type Variables } from '../values/flow.ts';
import { isReply } from '../values/taint.ts';
import { interpolate, templateParts } from '../values/template.ts';
import { exact, fieldOf, join, literal, NULL, STRANGER, taintsOf, UNKNOWN, type Value } from '../values/value.ts';
import { AssignmentReader } from './assignments.ts';
import { ENV_PATH, OUTPUT_PATH, PATH_PATH, SUMMARY_PATH } from './contexts.ts';
import { TEMP } from './files.ts';
import { publishes, runsAsCode } from './outlets.ts';
import type { Step } from './state.ts';

export function environmentVariable(step: Step, name: string): Value {
  const own = step.env.get(name);
  if (own) return own;
  if (name === 'RUNNER_TEMP' || name === 'HOME') return literal(name === 'HOME' ? '/home/runner' : TEMP);
  return /^GITHUB_(?!TOKEN)/.test(name) ? fieldOf(step.scope('github'), name.slice('GITHUB_'.length)) : UNKNOWN;
}

/** How a program gives its step an output. */
export const SETS_OUTPUTS = /GITHUB_OUTPUT|setOutput|::set-output/;

// Outputs and exported variables are kept among the script's variables, so that they follow its branches.
export const OUTPUT = 'output ';
export const EXPORT = 'export ';

/** The run of one step's script, in whatever language. */
export class ScriptRun {
  readonly step: Step;
  readonly place: Place;
  readonly flow: Flow;
  /** The state at each place where it can end, well or badly. */
  readonly passed: Variables[] = [];
  readonly failed: Variables[] = [];
  /** How many of a project's own test, lint and build scripts are running. */
  checks = 0;
  readonly #readers = new Map<string, AssignmentReader>();

  constructor(step: Step, place: Place, unset: (name: string) => Value) {
    this.step = step;
    this.place = place;
    this.flow = new Flow((name) => (name.includes(' ') ? NULL : unset(name)), step.job.run.spend);
  }

  #reader(prefix: string): AssignmentReader {
    const set = (name: string, value: Value): void => {
      this.flow.variables.set(prefix + name, name === '*' ? join(value, this.flow.get(prefix + name)) : value);
    };
    return remembered(this.#readers, prefix, () => new AssignmentReader(set));
  }

  /** What is printed to the log. The runner still takes outputs from lines of the old form. */
  log(value: Value, place: Place): void {
    publishes(this.step, value.taints, place);
    if (!value.text.includes('::set-output')) return;
    for (const [, name, text = ''] of value.text.matchAll(/::set-output name=([\w-]+)::(.*)/g))
      this.flow.variables.set(OUTPUT + name, value.options ? literal(text) : { text, taints: value.taints });
  }

  /** Adds to a file, which may be one that the runner reads. */
  append(path: string, value: Value, place: Place): void {
    const { step } = this;
    if (path === ENV_PATH) runsAsCode(step, value.taints, place, 'the write to $GITHUB_ENV');
    if (path === PATH_PATH) runsAsCode(step, value.taints, place, 'the write to $GITHUB_PATH');
    if (path === SUMMARY_PATH || /^\/dev\/(?:stdout|stderr|tty)$/.test(path)) publishes(step, value.taints, place);
    else if (path === OUTPUT_PATH || path === ENV_PATH) this.#reader(path === ENV_PATH ? EXPORT : OUTPUT).write(value);
    else if (path !== '/dev/null') step.job.files.append(path, value);
  }

  /** Hands the outputs and the exported variables to the step and its job. */
  finish(): void {
    const { step, flow } = this;
    flow.leaveTo(this.passed);
    const fails = this.passed.length === 0;
    step.fails = fails && !step.job.run.misread.has(step.node);
    if (fails && !step.fails) step.passOn([]);
    // What a script sets before it fails is there for the steps that run all the same.
    for (const [key, value] of mergeVariables([...this.passed, ...this.failed])) {
      if (key === `${OUTPUT}*`) step.passOn(value.taints);
      else if (key.startsWith(OUTPUT)) step.outputs.set(key.slice(OUTPUT.length), value);
      else if (key.startsWith(EXPORT)) step.job.exported.set(key.slice(EXPORT.length), value);
    }
  }
}

/**
 * A script as the runner hands it over, with each `${{ }}` replaced: by its text if that is known, else by what `insert`
 * gives. A reply among them is code, wherever it stands.
 */
export function pasteExpressions(step: Step, script: string, place: Place, insert: (value: Value) => string): string {
  if (!script.includes('${{')) return script;
  const parts = templateParts(script, step.scope, place);
  const replies = parts.filter(({ value }) => value.taints.some(isReply));
  const pasted = replies.map(({ expression = '' }) => expression);
  runsAsCode(
    step,
    taintsOf(replies.map(({ value }) => value)),
    place.at(pasted[0] ?? ''),
    'the script that its reply is pasted into',
    pasted,
  );
  return parts
    .map(
      ({ value }) =>
        (value.taints.length === 0 && !value.text.includes(STRANGER) ? exact(value) : undefined) ?? insert(value),
    )
    .join('');
}

/** A setting of `run` steps: the step's own, else the job's default, else the workflow's. */
export function runSetting({ node, job, callers, scope, place }: Step, key: string): string {
  const usual = ({ defaults }: Mapping): unknown =>
    callers.length === 0 && defaults && mapping(mapping(defaults).run)[key];
  const written = node[key] || usual(job.node) || usual(job.workflow.top);
  return written ? interpolate(written, scope, place.child(key)).text : '';
}
