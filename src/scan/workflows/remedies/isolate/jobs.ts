import { OUTBOX } from '../../isolation/scripts.ts';
import type { Step } from '../../runner/state.ts';
import { type Mapping, mapping, strings } from '../../syntax/workflow.ts';
import { Draft, indented } from '../draft.ts';
import { laterPermissions, statedFor } from '../permissions.ts';
import { listOf, siblingsOf, unused } from '../steps.ts';
import { actionStep, artifactName, download, entries, scriptStep } from '../written.ts';
import {
  exportedTo,
  filesFor,
  LEG_OUTPUTS,
  Outputs,
  RESTORE_OUTPUTS,
  restoreFiles,
  saveFiles,
  saveOutputs,
  setsUp,
  usesProject,
} from './hand-over.ts';
import { type Layout, refersTo } from './layout.ts';
import { programOf } from './needs.ts';
import { performingStep, type Queue } from './queue.ts';

const CLAUDE_LOG = /\bsteps\.[\w-]+\.outputs\.execution_file\b/g;
const LOG_NAME = 'claude-execution-output.json';
const UNLESS_CANCELLED = '${{ !cancelled() }}';

const ascending = (positions: readonly number[]): number[] => [...new Set(positions)].sort((one, other) => one - other);

/** Writes the jobs that take the steps which cannot stay with the agent. */
export class OtherJobs {
  readonly beforeId: string;
  readonly afterId: string;
  /** Of the job before, and of the agent's. */
  readonly #early: Outputs;
  readonly #own: Outputs;
  readonly #isByLeg: boolean;
  readonly #step: Step;
  readonly #layout: Layout;
  readonly #original: Draft;
  readonly #id: string;
  readonly #steps: Mapping[];

  constructor(step: Step, layout: Layout) {
    this.#step = step;
    this.#layout = layout;
    this.#original = new Draft(step.place.document);
    this.#id = String(step.place.path[1]);
    this.#steps = siblingsOf(step);
    const taken = Object.keys(this.#original.at(['jobs']));
    this.beforeId = unused(`${this.#id}-start`, taken);
    this.afterId = unused(`${this.#id}-act`, taken);
    this.#early = new Outputs(`needs.${this.beforeId}.outputs`, this.#nodes(layout.before));
    this.#isByLeg = 'matrix' in mapping(step.job.node.strategy);
    this.#own = new Outputs(this.#isByLeg ? LEG_OUTPUTS : `needs.${this.#id}.outputs`, this.#nodes(layout.stay));
  }

  /** Moves the steps. `making` is the text of all that runs in the agent's job, with the agent's task. */
  addTo(draft: Draft, queue: Queue | undefined, making: string): void {
    const { before, after, minting, stay } = this.#layout;
    const { node } = this.#step.job;
    const [path, list] = [['jobs', this.#id], listOf(this.#step)];
    const outputs = Object.entries(mapping(node.outputs)).filter(([, value]) =>
      this.#nodes(after).some((each) => refersTo(value, each)),
    );
    const files = this.#files(making);
    const hasLegOutputs = this.#isByLeg && this.#nodes(stay).some((each) => refersTo(this.#nodes(after), each));
    const artifact = queue || files.length > 0 || hasLegOutputs ? artifactName(`${this.#id}-output`, node) : undefined;
    const later = queue || after.length > 0 ? this.#after(queue, artifact, files, making, outputs) : undefined;

    for (const at of stay) draft.rewrite([...list, at], (text) => this.#early.readIn(text));
    const inputs = { path: OUTBOX, 'if-no-files-found': 'ignore', overwrite: 'true', 'retention-days': '1' };
    const handOver = [
      files.length > 0 &&
        scriptStep({ name: "Hand over the agent's files", when: UNLESS_CANCELLED, run: saveFiles(files) }),
      hasLegOutputs && saveOutputs(this.#own.added, UNLESS_CANCELLED),
      artifact && actionStep('actions/upload-artifact@v4', { name: artifact, ...inputs }, UNLESS_CANCELLED),
    ].filter(Boolean);
    if (artifact) draft.addStep('after', [...list, this.#steps.length - 1], handOver.join('\n\n'));
    for (const at of ascending([...before, ...after, ...minting]).reverse()) draft.removeStep([...list, at]);
    if (!this.#isByLeg) draft.set([...path, 'outputs'], this.#own.added);
    if (Object.keys(draft.at([...path, 'outputs'])).length === outputs.length) draft.set(path, { outputs: undefined });
    else {
      draft.set([...path, 'outputs'], Object.fromEntries(outputs.map(([name]) => [name, undefined])));
      draft.rewrite([...path, 'outputs'], (text) => this.#early.readIn(text));
    }
    if (later) {
      this.#redirectFollowers(
        draft,
        outputs.map(([name]) => name),
      );
      draft.addJob(path, later);
    }
    if (before.length > 0) {
      draft.set(path, { needs: `[${[...strings(node.needs), this.beforeId].join(', ')}]` });
      draft.addJob(path, this.#before(), 'before');
    }
  }

  #nodes(positions: readonly number[]): Mapping[] {
    return positions.map((at) => this.#steps[at] as Mapping);
  }

  #texts(positions: readonly number[]): string[] {
    return positions.map((at) => this.#original.stepText([...listOf(this.#step), at]));
  }

  #programs(positions: readonly number[]): string {
    return this.#nodes(positions)
      .map((node) => programOf(node, this.#step))
      .join('\n');
  }

  #entries(...keys: string[]): string[] {
    return keys.map((key) => indented(this.#original.entryText(['jobs', this.#id, key]), 2)).filter(Boolean);
  }

  /** Without a checkout, `gh` has to be told the repository. */
  #environment(more: [string, string][]): string[] {
    const own = Object.entries(mapping(this.#step.job.node.env)).map(([name, value]) => [
      name,
      JSON.stringify(String(value ?? '')),
    ]);
    return entries('env', { GH_REPO: '${{ github.repository }}', ...Object.fromEntries([...own, ...more]) });
  }

  /** The steps that set the project up, if some that move use it, and those of `candidates` that any of them refers to. */
  #copiesFor(moved: readonly number[], candidates: readonly number[], token = ''): number[] {
    const { stay, agents } = this.#layout;
    const { node, workflow } = this.#step.job;
    const namesFolder = (step: Mapping): boolean =>
      'run' in step && JSON.stringify([step, node.defaults, workflow.top.defaults]).includes('"working-directory"');
    const withNamed = (given: readonly number[]): number[] => {
      const copies = [...given];
      for (const at of ascending(candidates).reverse())
        if (refersTo([token, this.#nodes([...moved, ...copies])], this.#steps[at] as Mapping)) copies.push(at);
      return ascending(copies);
    };
    const isNeeded = this.#nodes([...moved, ...withNamed([])]).some((step) => usesProject(step) || namesFolder(step));
    return withNamed(stay.filter((at) => isNeeded && at < (agents[0] as number) && setsUp(this.#steps[at] as Mapping)));
  }

  /** To be called last, when the other two jobs have said which outputs they read. */
  #before(): string {
    const { before, minting, stay } = this.#layout;
    const earlier = [...minting, ...stay].filter((at) => at < (before.at(-1) as number));
    const exporting = earlier.filter((at) => exportedTo(this.#texts(before).join(), this.#programs([at])).length > 0);
    const moved = [...exporting, ...before];
    const steps = ascending([...this.#copiesFor(moved, earlier), ...moved]).filter(
      (at) => at <= (before.at(-1) as number),
    );
    return [
      `${this.beforeId}:`,
      ...this.#entries('needs', 'if', 'strategy', 'runs-on', 'environment', 'permissions', 'defaults'),
      ...this.#environment([]),
      ...entries('outputs', this.#early.added),
      '  steps:',
      indented(this.#texts(steps).join('\n\n'), 4),
    ].join('\n');
  }

  #files(making: string): string[] {
    const { after } = this.#layout;
    const files = filesFor(this.#nodes(after), making, this.#step);
    const text = this.#texts(after).join();
    const readsLog = text.search(CLAUDE_LOG) >= 0 || text.includes(LOG_NAME);
    return readsLog ? [...files, `$RUNNER_TEMP/${LOG_NAME}`] : files;
  }

  /** The steps that move keep the permissions that they had. */
  #permissions(queue: Queue | undefined): string[] {
    const stated = statedFor(this.#step);
    const hasSteps = this.#layout.after.length > 0;
    if (hasSteps && typeof stated !== 'object') return this.#entries('permissions');
    const needed = laterPermissions(this.#step, queue?.kinds.flatMap(({ scopes }) => scopes) ?? []);
    return entries('permissions', { ...(hasSteps && (stated as Record<string, string>)), ...needed });
  }

  #after(
    queue: Queue | undefined,
    artifact: string | undefined,
    files: string[],
    making: string,
    outputs: [string, unknown][],
  ): string {
    const { after, before, minting } = this.#layout;
    const { node } = this.#step.job;
    const copies = this.#copiesFor(
      after,
      minting.filter((at) => !after.includes(at)),
      queue?.token,
    );
    const carried = (text: string): string =>
      text
        .replace(CLAUDE_LOG, `format('{0}/${LOG_NAME}', runner.temp)`)
        .replace(/\bsteps\.[\w-]+\.[\w.'[\]-]+/g, (reference) =>
          this.#nodes(copies).some((each) => refersTo(reference, each))
            ? reference
            : this.#own.readIn(this.#early.readIn(reference)),
        );
    const failure = scriptStep({
      name: "Fail if the agent's job did",
      when: `needs.${this.#id}.result != 'success'`,
      run: 'exit 1',
    });
    const steps = [
      ...this.#texts(copies),
      ...(artifact ? [download(artifact, '/agent-output')] : []),
      ...(files.length > 0 ? [scriptStep({ name: "Put the agent's files in place", run: restoreFiles(files) })] : []),
      ...(queue ? [performingStep(queue, after.length > 0)] : []),
      ...(after.length > 0 ? [failure, ...this.#texts(after)] : []),
    ].map(carried);
    if (this.#isByLeg && Object.keys(this.#own.added).length > 0) steps.splice(copies.length + 1, 0, RESTORE_OUTPUTS);
    const variables = exportedTo(this.#texts(after).join() + this.#programs(after), making);
    // A job's variables cannot refer to a step.
    const environment = this.#environment(
      this.#isByLeg ? [] : variables.map((name) => [name, `\${{ ${this.#own.add(`env-${name}`, `env.${name}`)} }}`]),
    );
    const needs = [...strings(node.needs), ...(before.length > 0 ? [this.beforeId] : []), this.#id];
    return [
      `${this.afterId}:`,
      `  needs: [${needs.join(', ')}]`,
      `  if: \${{ !cancelled() && needs.${this.#id}.result != 'skipped' }}`,
      ...this.#entries('strategy', 'runs-on', ...(after.length + copies.length > 0 ? ['environment', 'defaults'] : [])),
      ...this.#permissions(queue),
      ...environment,
      ...entries('outputs', Object.fromEntries(outputs.map(([name, value]) => [name, carried(JSON.stringify(value))]))),
      '  steps:',
      indented(steps.join('\n\n'), 4),
    ].join('\n');
  }

  /** Makes the jobs that wait for the agent's wait for the new one too, and read the outputs that have moved there. */
  #redirectFollowers(draft: Draft, moved: readonly string[]): void {
    for (const [id, job] of Object.entries(draft.at(['jobs']))) {
      const needs = strings(mapping(job).needs);
      if (needs.includes(this.#id)) draft.set(['jobs', id], { needs: `[${[...needs, this.afterId].join(', ')}]` });
    }
    draft.rewrite([], (text) =>
      text.replace(/\b(needs|jobs)\.([\w-]+)\.outputs\.([\w-]+)/g, (whole, context, job, name) =>
        job === this.#id && moved.includes(name) ? `${context}.${this.afterId}.outputs.${name}` : whole,
      ),
    );
  }
}
