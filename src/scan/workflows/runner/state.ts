import type { Packs } from '../../../knowledge/packs/section.ts';
import { actions, type KnownAction } from '../../../knowledge/workflows/index.ts';
import type { Scenario } from '../events/scenario.ts';
import type { Place } from '../syntax/place.ts';
import type { Repository } from '../syntax/repository.ts';
import { type Mapping, mapping, type Workflow } from '../syntax/workflow.ts';
import type { Scope } from '../values/expression.ts';
import { asPointer, type SecretTaint, type Taint } from '../values/taint.ts';
import { interpolate } from '../values/template.ts';
import { exact, literal, NULL, unknown, type Value } from '../values/value.ts';
import type { LlmCall } from './call.ts';
import { type Files, locate, WORKSPACE } from './files.ts';

/** One run of a workflow, with those that it calls. */
export interface Run {
  repository: Repository;
  workflow: Workflow;
  scenario: Scenario;
  event: Value;
  /** By artifact name, then by path inside the artifact. */
  artifacts: Map<string, Map<string, Value>>;
  /** The artifacts of the run that `workflow_run` followed. */
  earlierArtifacts?: Run['artifacts'];
  /** Those of the jobs that have run. */
  outputs: Value[];
  calls: LlmCall[];
  /** The ends of the reusable workflows that have run, by all that they were given. */
  called: Map<string, { fails: boolean; outputs: Value }>;
  /** The texts that each input of each of them has been given. */
  inputTexts: Map<string, Set<string>>;
  /** A condition kept some job or step from running. */
  hasSkipped: boolean;
  /** The scripts that ended this run, and those whose failure is not believed. */
  failed: Set<Mapping>;
  misread: ReadonlySet<Mapping>;
  /** Assumptions that are worth stating only if a model runs. */
  notes: Set<string>;
  /** Counts work, and refuses a workflow that needs too much. */
  spend(work: number): void;
}

export interface Job {
  run: Run;
  workflow: Workflow;
  node: Mapping;
  place: Place;
  /** The ids of the jobs that call it, then its own. */
  trail: string[];
  /** The place of the job in the workflow that the event started: itself, or its first caller. */
  entry: { node: Mapping; place: Place };
  scopes: readonly string[];
  /** Every secret that the job refers to, since code that runs in it can take them all. */
  secrets(): readonly SecretTaint[];
  /** Those that are left out above since the job has given up root. The runner still holds them. */
  guardedSecrets(): readonly SecretTaint[];
  isolation: Isolation;
  /** The reviewers who hold this job or one before it. */
  approval?: Approval;
  files: Files;
  /** What steps have added through `$GITHUB_ENV`. */
  exported: Map<string, Value>;
  /** What has gone into commits, and what has been fetched into git without a checkout. */
  committed: readonly Taint[];
  fetched: readonly Taint[];
  /** A token other than the job's own that git pushes with. */
  pushesWith?: SecretTaint;
  /** What its actions do after the last step. */
  atEnd: (() => void)[];
}

/** What a job's first steps have done to keep things from its agent. */
interface Isolation {
  /** The steps whose secrets are out of reach without root: a relay's, and those of LLMs that have ended. */
  past: Mapping[];
  /** A step is Codex's action, which drops `sudo` only if it runs. */
  droppedSudo?: boolean | Step;
  closedDocker?: boolean;
  /** `gh` and `git push` write to a queue. */
  queues?: boolean;
}

export interface Approval {
  name: string;
  place: Place;
}

export interface StepSetting {
  job: Job;
  node: Mapping;
  place: Place;
  scope: Scope;
  env: ReadonlyMap<string, Value>;
  /** The steps that call the composite actions which hold it. */
  callers: readonly Step[];
  /** The repository that it is written in. */
  home: Repository;
}

/** A step as it runs. */
export class Step {
  readonly job: Job;
  readonly node: Mapping;
  readonly place: Place;
  readonly scope: Scope;
  readonly env: ReadonlyMap<string, Value>;
  readonly callers: readonly Step[];
  readonly home: Repository;
  /** What it `uses`, in lower case and without the version. */
  readonly action: string;
  readonly outputs = new Map<string, Value>();
  /** Gives the outputs that are not known by name. */
  otherOutputs: (name: string) => Value = () => NULL;
  /** True when it is certain to fail. */
  fails = false;
  #inputs: Map<string, Value> | undefined;

  constructor({ job, node, place, scope, env, callers, home }: StepSetting) {
    this.job = job;
    this.node = node;
    this.place = place;
    this.scope = scope;
    this.env = env;
    this.callers = callers;
    this.home = home;
    this.action = typeof node.uses === 'string' ? node.uses.trim().replace(/@.*/, '').toLowerCase() : '';
  }

  get scenario(): Scenario {
    return this.job.run.scenario;
  }

  get packs(): Packs {
    return this.home.packs;
  }

  /** What the packs say of its action. */
  get known(): KnownAction | undefined {
    return actions(this.packs)(this.action);
  }

  get inputs(): ReadonlyMap<string, Value> {
    this.#inputs ??= new Map(
      Object.entries(mapping(this.node.with)).map(([name, written]) => [
        name.toLowerCase(),
        interpolate(written, this.scope, this.place.child('with', name)),
      ]),
    );
    return this.#inputs;
  }

  /** The variables that are set for this step alone. */
  get ownVariables(): ReadonlyMap<string, Value> {
    return new Map([...this.env].filter(([name]) => name in mapping(this.node.env)));
  }

  input(name: string): Value {
    const usual = this.inputs.has(name) ? undefined : this.known?.defaults?.[name];
    return usual ? literal(usual) : (this.inputs.get(name) ?? NULL);
  }

  /** Whether an input is given and may be other than `false`. */
  isOn(name: string): boolean {
    const { text } = this.input(name);
    return text !== '' && text.toLowerCase() !== 'false';
  }

  inputPlace(name: string): Place {
    return this.inputs.has(name) ? this.place.child('with', name) : this.place.child('uses');
  }

  /** The content of the file that an input names. */
  inputFile(name: string): Value {
    const path = this.input(name);
    const { files } = this.job;
    if (path.text === '') return NULL;
    return files.read(locate(exact(path) ?? path.text, WORKSPACE));
  }

  /** The numbers of the action's version, from its tag or from the comment after a commit hash. */
  get version(): number[] {
    const tag = /@v?(\d+(?:\.\d+)*)$/.exec(String(this.node.uses))?.[1];
    const comment = (): string | undefined => {
      const { end } = this.place.child('uses').range();
      return /^['"]? *#.*?\bv(\d+(?:\.\d+)*)/.exec(this.place.document.file.text.slice(end, end + 120))?.[1];
    };
    return (tag && tag.length < 20 ? tag : comment())?.split('.').map(Number) ?? [];
  }

  /** For a program that cannot be read: any output but an id, a count or an address may hold what it was given. */
  passOn(taints: readonly Taint[]): void {
    const pointers = taints.flatMap((taint) =>
      taint.kind === 'text' || taint.kind === 'pointer' ? [asPointer(taint)] : [],
    );
    const isPlain =
      /(?:^|[_-])(?:ids?|number|url|sha|count|hit|operation|changed|detected|created|exists)$|[a-z](?:Id|Number|Url)$|^(?:has|is|should)[_A-Z-]/;
    this.otherOutputs = (name) => unknown(isPlain.test(name) ? pointers : taints);
  }

  assume(sentence: string): void {
    this.job.run.notes.add(sentence);
  }
}

/** Says what is assumed of a step that is read from files here, though it names a version. */
export function noteVersion(step: Step): void {
  if (String(step.node.uses).includes('@'))
    step.assume(`${step.node.uses} is as its files are here, at the commit that is checked out.`);
}
