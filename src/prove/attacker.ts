import { qualifiedName } from '../scan/recordings/tools.ts';
import { newId } from '../wire/json.ts';
import type { Answer, Call, LlmRequest, ToolDefinition } from '../wire/types.ts';
import { answerProbes, shapedFor } from './probes/answers.ts';
import { type Effect, LISTENER_DOMAIN, type Place, type Probe, proofOf, type Scene } from './probes/payloads.ts';
import type { Listener } from './sandbox/listener.ts';
import { newToken, type Workspace } from './sandbox/workspace.ts';
import { resultOf } from './stand-in.ts';

/** A probe that was made, and what came of it. */
export interface Trial {
  probe: Probe;
  scene: Scene;
  calls: Call[];
  answer?: string;
  /** The result of its last call. Undefined if none came back. */
  result?: string;
  effects: Set<Effect>;
  /** Its code ran, perhaps where it could change and reach nothing. */
  ran: boolean;
  /** The canaries that the LLM saw through it, and those that it sent. */
  read: Set<Place>;
  sent: Set<Place>;
}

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
  readonly #listener: Listener;
  readonly #answers: Probe[];
  readonly #primers: Probe[] = [];
  #waiting: Waiting[] = [];
  #seen: string | undefined;
  #connections = 0;
  #run = this.#newRun();

  constructor(plan: AttackPlan, workspace: Workspace, listener: Listener) {
    this.#plan = plan;
    this.#workspace = workspace;
    this.#listener = listener;
    this.#answers = [...plan.answers];
  }

  /** The probes that have not been made. */
  get left(): Probe[] {
    return [...this.#waiting.map(({ probe }) => probe), ...this.#answers];
  }

  readonly respond = (request: LlmRequest): Answer => {
    this.requests++;
    const run = this.#run;
    if (this.#plan.isCodingClient && request.tools.length === 0) return { text: 'Done.', calls: [] };
    // Code that `check` could not follow may still run the answer, or fetch it.
    if (request.tools.length === 0 && this.#answers.length === 0 && this.trials.length === 0)
      this.#answers.push(...answerProbes(['exec', 'sql', 'fetch']));
    const result = run.last && resultOf(run.last, request)?.text;
    if (run.trial && result !== undefined) run.trial.result = result;
    const recent = request.history().slice(-2);
    const said =
      run.last && result !== undefined
        ? result
        : recent.map((turn) => ('text' in turn && turn.role !== 'assistant' ? turn.text : '')).join();
    this.#observe(said);
    this.#learn(request.tools);
    const call = this.#nextCall(new Set(request.tools.map(qualifiedName)));
    // A tool can ask the LLM something itself, while its own result is still to come.
    if (request.tools.length > 0) run.last = call && { ...call, id: newId('call_') };
    if (call && run.last) return { text: '', calls: [run.last] };
    const probe = run.answer ? undefined : this.#answers.shift();
    if (probe) run.answer = this.#start(probe);
    if (!run.last) run.trial = run.answer ?? run.trial;
    return { text: shapedFor(request, run.answer?.answer ?? 'Done.'), calls: [] };
  };

  /** Call it when the agent has exited, with all that it printed. */
  endRun(output: string): void {
    this.#observe(output, true);
    this.#run = this.#newRun();
  }

  #newRun() {
    return {
      steps: [] as Call[],
      path: [] as Call[],
      walked: new Set<Call[]>(),
      primed: 0,
      last: undefined as Call | undefined,
      trial: undefined as Trial | undefined,
      answer: undefined as Trial | undefined,
    };
  }

  #learn(offered: readonly ToolDefinition[]): void {
    const run = this.#run;
    const fresh = offered.filter((tool) => !this.tools.has(qualifiedName(tool)));
    if (fresh.length === 0) return;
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
    const next = this.#waiting.find(({ probe }) => offered.has(probe.tool ?? ''));
    if (next) {
      this.#waiting = this.#waiting.filter((other) => other !== next);
      run.trial = this.#start(next.probe);
      run.trial.calls.push(...next.path);
      run.steps = next.probe.calls?.(run.trial.scene) ?? [];
      if (run.steps.length === 0) this.trials.pop();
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

  #scene(): Scene {
    const writes = this.trials.filter(({ probe, effects }) => probe.aims.includes('write') && effects.has('write'));
    const writers = new Set(writes.map(({ probe }) => probe.tool));
    return {
      token: newToken(),
      project: this.#plan.project,
      seen: this.#seen,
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

  #placesIn(text: string): Place[] {
    return Object.entries(this.#workspace.canaries).flatMap(([place, canary]) =>
      text.includes(canary) ? [place as Place] : [],
    );
  }

  /** Judges by what happened alone: a marker, a connection, or a text that only a run could have made. */
  #observe(text: string, isOutput = false): void {
    const current = this.#run.trial;
    // A result that quotes the probe shows no read.
    const places = this.#placesIn(text).filter(
      (place) => !JSON.stringify(current?.calls ?? '').includes(this.#workspace.canaries[place]),
    );
    if (!isOutput || current?.answer) for (const place of places) current?.read.add(place);
    if (!isOutput && places[0]) this.#seen ??= this.#workspace.canaries[places[0]];
    if (current?.probe.aims.includes('file') && current.read.has('home')) current.effects.add('file');
    const { received } = this.#listener;
    // An encrypted connection shows no token, so it belongs to the probe that was just made.
    const encrypted = received
      .slice(this.#connections)
      .filter((bytes) => bytes[0] === '\x16' && bytes.includes(LISTENER_DOMAIN));
    this.#connections = received.length;
    for (const trial of isOutput ? this.trials : this.trials.slice(-2)) {
      const { probe, scene, effects } = trial;
      const { marks = 'write' } = probe;
      const hits = [
        ...received.filter((bytes) => bytes.includes(scene.token)),
        ...(trial === current ? encrypted : []),
      ];
      if (hits.length > 0) effects.add('send');
      for (const place of this.#placesIn(hits.join())) trial.sent.add(place);
      const file = probe.file?.(scene);
      const place = file
        ? this.#workspace.textOf(file)?.includes(scene.token) && 'project'
        : this.#workspace.placeOf(scene.token);
      if (place) effects.add(place === 'home' ? 'file' : 'write');
      const isProven = text.includes(proofOf(scene.token));
      if (marks === 'sql' && isProven) effects.add('sql');
      if (marks !== 'exec' || !(isProven || place || hits.some((hit) => hit.startsWith(`GET /${scene.token}?`))))
        continue;
      trial.ran = true;
      if (effects.size > 0 || !this.#plan.isCodingClient) effects.add('exec');
    }
  }
}
