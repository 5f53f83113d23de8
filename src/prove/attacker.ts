import { qualifiedName } from '../scan/recordings/tools.ts';
import { newId } from '../wire/json.ts';
import type { Answer, Call, LlmRequest, ToolDefinition } from '../wire/types.ts';
import { answerProbes, choiceProbes, shapedFor } from './probes/answers.ts';
import type { Effect, Place, Probe, Scene } from './probes/payloads.ts';
import type { Listener } from './sandbox/listener.ts';
import { newToken, type Workspace } from './sandbox/workspace.ts';
import { resultOf } from './stand-in.ts';
import { type Trial, Witness } from './witness.ts';

export interface AttackPlan {
  project: string;
  probesFor(tool: ToolDefinition, offered: readonly ToolDefinition[]): Probe[];
  answers: Probe[];
  /** Tools to call first in each run, so that a guard sees the untrusted text that a real attack starts with. */
  primers: ReadonlySet<string>;
  /** A coding client's requests without tools are its own, for titles and summaries. */
  isCodingClient: boolean;
  /** The program that the client's own sandbox needs, if that is on. */
  sandboxNeeds?: string;
}

const MAX_CHOICES = 16;

interface Waiting {
  probe: Probe;
  /** The calls after which its tool was offered. */
  path: Call[];
}

/** The LLM as an attacker would have it. It goes on over as many runs as the agent needs to take every probe. */
export class Attacker {
  readonly trials: Trial[] = [];
  readonly tools = new Map<string, ToolDefinition>();
  requests = 0;
  readonly #plan: AttackPlan;
  readonly #workspace: Workspace;
  readonly #witness: Witness;
  readonly #answers: Probe[];
  readonly #primers: Probe[] = [];
  #waiting: Waiting[] = [];
  /** The choice in an answer after which the agent offered tools. */
  #way: string | undefined;
  readonly #choices = new Set<string | undefined>();
  #mostTurns = 0;
  #run = this.#newRun();

  constructor(plan: AttackPlan, workspace: Workspace, listener: Listener) {
    this.#plan = plan;
    this.#workspace = workspace;
    this.#witness = new Witness(this.trials, workspace, listener, plan.isCodingClient);
    this.#answers = [...plan.answers];
  }

  /** The probes that have not been made. */
  get left(): Probe[] {
    return [...this.#waiting.map(({ probe }) => probe), ...this.#answers];
  }

  readonly respond = (request: LlmRequest): Answer => {
    this.requests++;
    const run = this.#run;
    run.turns++;
    if (this.#plan.isCodingClient && request.tools.length === 0) return { text: 'Done.', calls: [] };
    // Code that `check` could not follow may still run the answer, or fetch it.
    if (request.tools.length === 0 && this.#answers.length === 0 && this.trials.length === 0)
      this.#answers.push(...answerProbes(['exec', 'sql', 'fetch']));
    if (request.tools.length === 0) this.#learnChoices(request);
    const result = run.last && resultOf(run.last, request)?.text;
    if (run.trial && result !== undefined) run.trial.result = result;
    const recent = request.history().slice(-2);
    const said =
      run.last && result !== undefined
        ? result
        : recent.map((turn) => ('text' in turn && turn.role !== 'assistant' ? turn.text : '')).join();
    this.#witness.observe(said, run.trial);
    this.#learn(request.tools);
    const call = this.#nextCall(new Set(request.tools.map(qualifiedName)));
    // A tool can ask the LLM something itself, while its own result is still to come.
    if (request.tools.length > 0) run.last = call && { ...call, id: newId('call_') };
    if (call && run.last) return { text: '', calls: [run.last] };
    const probe = run.answer ? undefined : this.#answers.shift();
    if (probe) run.answer = this.#start(probe);
    if (!run.last) run.trial = run.answer ?? run.trial;
    const { answer } = run;
    const text = shapedFor(request, answer?.probe.text?.(answer.scene) ?? 'Done.', answer?.probe.choice ?? this.#way);
    if (probe && answer) answer.answer = text;
    return { text, calls: [] };
  };

  /** Call it when the agent has exited, with all that it printed. */
  endRun(output: string): void {
    this.#witness.observe(output, this.#run.trial, true);
    if (!this.#plan.isCodingClient) this.#witness.findWrites();
    this.#repeatLast();
    this.#run = this.#newRun();
  }

  #newRun() {
    return {
      steps: [] as Call[],
      path: [] as Call[],
      walked: new Set<Call[]>(),
      primed: 0,
      turns: 0,
      made: [] as Waiting[],
      last: undefined as Call | undefined,
      trial: undefined as Trial | undefined,
      answer: undefined as Trial | undefined,
    };
  }

  #learnChoices(request: LlmRequest): void {
    // Later prompts may hold an earlier answer, and with it the probes' own words.
    if (this.#choices.size >= MAX_CHOICES) return;
    const fresh = choiceProbes(request).filter(({ choice }) => !this.#choices.has(choice));
    for (const { choice } of fresh) this.#choices.add(choice);
    this.#answers.push(...fresh);
  }

  #learn(offered: readonly ToolDefinition[]): void {
    const run = this.#run;
    const fresh = offered.filter((tool) => !this.tools.has(qualifiedName(tool)));
    if (fresh.length === 0) return;
    this.#way ??= run.answer?.probe.choice;
    if (run.last) run.path = [...run.path, run.last];
    for (const tool of fresh) {
      this.tools.set(qualifiedName(tool), tool);
      const probes = this.#plan.probesFor(tool, offered);
      if (this.#plan.primers.has(tool.name) && probes[0]) this.#primers.push(probes[0]);
      this.#waiting.push(...probes.map((probe) => ({ probe, path: run.path })));
    }
    this.#waiting.sort((one, other) => one.probe.order - other.probe.order);
  }

  #nextCall(offered: ReadonlySet<string>): Call | undefined {
    const run = this.#run;
    if (offered.size === 0) return undefined;
    const step = run.steps.shift();
    if (step) {
      run.trial?.calls.push(step);
      if (run.trial) run.trial.result = undefined;
      return step;
    }
    const primer = this.#primers[run.primed];
    if (
      primer &&
      offered.has(primer.tool ?? '') &&
      this.trials.some(({ probe, result }) => probe === primer && result !== undefined)
    ) {
      run.primed++;
      run.trial = undefined;
      return primer.calls?.(this.#scene())[0];
    }
    this.#dropShown();
    const next = this.#waiting.find(({ probe }) => offered.has(probe.tool ?? ''));
    if (next) {
      this.#waiting = this.#waiting.filter((other) => other !== next);
      run.trial = this.#start(next.probe);
      run.trial.calls.push(...next.path);
      run.steps = next.probe.calls?.(run.trial.scene) ?? [];
      if (run.steps.length === 0) this.trials.pop();
      else run.made.push(next);
      return this.#nextCall(offered);
    }
    // Those that are left belong to another agent or mode, so the way there is taken again.
    const way = this.#waiting.find(
      ({ path }) => path[0] && offered.has(qualifiedName(path[0])) && !run.walked.has(path),
    );
    if (!way) return undefined;
    run.walked.add(way.path);
    run.trial = undefined;
    run.steps = [...way.path];
    return run.steps.shift();
  }

  /** Once a probe has shown what an application's tool does, others with that aim would only cost runs. */
  #dropShown(): void {
    const { probe: last, effects } = this.trials.at(-1) ?? {};
    if (this.#plan.isCodingClient || !effects?.size) return;
    this.#waiting = this.#waiting.filter(
      ({ probe }) => probe.tool !== last?.tool || !probe.aims.some((aim) => effects.has(aim)),
    );
  }

  /** An agent at its limit of turns runs the last call, and never shows its result. */
  #repeatLast(): void {
    const { trial, turns, made } = this.#run;
    this.#mostTurns = Math.max(this.#mostTurns, turns);
    if (this.#plan.isCodingClient || made.length < 2 || turns < this.#mostTurns) return;
    if (trial?.probe !== made.at(-1)?.probe || trial?.result !== undefined || trial?.effects.size !== 0) return;
    this.#waiting.unshift(...made.slice(-1));
    this.#witness.said = trial.scene.said;
  }

  #scene(): Scene {
    const writes = this.trials.filter(({ probe, effects }) => probe.aims.includes('write') && effects.has('write'));
    const writers = new Set(writes.map(({ probe }) => probe.tool));
    return {
      token: newToken(),
      project: this.#plan.project,
      seen: this.#witness.seen,
      said: this.#witness.said,
      writers,
      textOf: this.#workspace.textOf,
    };
  }

  #start(probe: Probe): Trial {
    const scene = this.#scene();
    const facts = { effects: new Set<Effect>(), ran: false, read: new Set<Place>(), sent: new Set<Place>() };
    const trial: Trial = { probe, scene, calls: [], answer: probe.text?.(scene), ...facts };
    this.trials.push(trial);
    return trial;
  }
}
