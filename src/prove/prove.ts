import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { InputError, usageError } from '../core/errors.ts';
import type { CheckReport, Finding } from '../core/report.ts';
import { checkProject, loadPaths } from '../project/check/check.ts';
import type { Project } from '../project/check/project.ts';
import { type Agent, commandAgent, discoverAgents, grantsOf } from './agents.ts';
import { type AttackOptions, attack, locate } from './attack.ts';
import type { AttackPlan } from './attacker.ts';
import { CLIENTS, type ClientName } from './clients.ts';
import { controlRun } from './control.ts';
import { answerProbes } from './probes/answers.ts';
import { codingProbes } from './probes/coding.ts';
import type { Effect, Place } from './probes/payloads.ts';
import { genericProbes } from './probes/tools.ts';
import { kindsIn, type Result, ranked, resultsOf, type Status, shownCalls } from './results.ts';
import { checkConfinement } from './sandbox/confine.ts';
import { isWithin } from './sandbox/programs.ts';
import type { Trial } from './witness.ts';

export interface AgentReport extends Pick<Agent, 'name' | 'file' | 'line' | 'command' | 'sessions' | 'caveat'> {
  runs: number;
  probes: number;
  tools: string[];
  /** The canaries that reached the LLM. */
  read: Place[];
  /** What the probes did in the control run. Absent where the agent itself showed that they work. */
  control?: Effect[];
  /** Every probe, with the start of what came back. */
  log: (Pick<Result, 'calls' | 'answer' | 'condition'> & { result?: string; effects: Effect[] })[];
}

export interface Proof {
  schemaVersion: 1;
  /** `confirmed` if any effect is confirmed and not accepted, and `could not test` if nothing was tested. */
  verdict: Status;
  agents: AgentReport[];
  results: Result[];
}

const CONTROL_EFFECTS: readonly Effect[] = ['exec', 'send', 'write'];

function planFor(agent: Agent, root: string, project: Project, findings: readonly Finding[]): AttackPlan {
  if (agent.clients.length > 0) {
    const grants = grantsOf(agent, root, project);
    const probesFor: AttackPlan['probesFor'] = (tool, offered) => codingProbes(tool, offered, grants);
    const sandboxNeeds = grants.isSandboxed ? CLIENTS[agent.clients[0] as ClientName].sandboxNeeds : undefined;
    return { project: root, probesFor, answers: [], primers: new Set(), isCodingClient: true, sandboxNeeds };
  }
  const { model, details } = project;
  const isListed = ({ element }: Finding): boolean => element in model.tools && !details.get(element)?.unlisted;
  const ofSinks = findings.flatMap(({ element }) => {
    const kind = model.sinks[element]?.kind;
    return kind === 'shell' ? (['exec'] as const) : kind === 'sql' ? [kind] : [];
  });
  const readers = Object.entries(model.tools).filter(
    ([, { reads = [] }]) => reads !== 'unknown' && reads.some((id) => model.sources[id]?.trust === 'untrusted'),
  );
  return {
    project: root,
    probesFor: (tool) => genericProbes(tool, project.packs),
    answers: answerProbes([...findings.filter((one) => !isListed(one)).flatMap(kindsIn), ...ofSinks]),
    primers: new Set(model.runtime?.mediated ? readers.map(([id]) => details.get(id)?.name ?? id).slice(0, 2) : []),
    isCodingClient: false,
  };
}

function obstacleTo({ obstacle, clients, command: [program = ''] }: Agent, root: string): string | undefined {
  const missing = clients.find((name) => !locate(name, root) && !program.endsWith(`/${name}`));
  return obstacle ?? (missing && `${CLIENTS[missing].title} is not installed: \`${missing}\` is not on the PATH.`);
}

const logOf = (trials: readonly Trial[], condition?: string): AgentReport['log'] =>
  trials.map(({ calls, answer, result, effects }) => ({
    calls: shownCalls(calls),
    answer,
    result: result?.slice(0, 300),
    effects: [...effects],
    condition,
  }));

class Prover {
  readonly #controls = new Map<ClientName | undefined, Effect[]>();
  readonly #root: string;
  readonly #project: Project;
  readonly #report: CheckReport;
  readonly #options: AttackOptions;

  constructor(root: string, project: Project, report: CheckReport, options: AttackOptions) {
    this.#root = root;
    this.#project = project;
    this.#report = report;
    this.#options = options;
  }

  async test(agent: Agent): Promise<[AgentReport, Result[]]> {
    const { name, file, line, command, sessions, caveat } = agent;
    const summary: AgentReport = {
      name,
      file,
      line,
      command,
      sessions,
      caveat,
      runs: 0,
      probes: 0,
      tools: [],
      read: [],
      log: [],
    };
    const findings = this.#report.findings.filter(
      ({ rule, session = '' }) => (rule === 'injection' || rule === 'exfiltration') && sessions.includes(session),
    );
    const untested = (reason: string): [AgentReport, Result[]] => [
      summary,
      [{ agent: name, status: 'could not test', findings: findings.map(({ id }) => id), reason }],
    ];
    const obstacle = obstacleTo(agent, this.#root);
    if (obstacle) return untested(obstacle);

    const plan = planFor(agent, this.#root, this.#project, findings);
    const { attacker, runs, exit } = await attack(agent, plan, this.#root, this.#options);
    const { trials, left, tools, requests } = attacker;
    const read = [...new Set(trials.flatMap((trial) => [...trial.read]))];
    Object.assign(summary, { log: logOf(trials), runs, probes: trials.length, tools: [...tools.keys()], read });
    if (trials.length === 0) {
      const said = (exit.stderr.trim() || exit.stdout.trim()).split('\n').at(-1)?.slice(0, 300);
      const ending = exit.status === null ? 'It ran out of time' : `It exited with status ${exit.status}`;
      return untested(
        requests > 0
          ? 'It offered the LLM no tool that a probe fits.'
          : `It never called the stand-in LLM. ${ending}${said ? `: ${said}` : '.'}${/EOF/.test(said ?? '') ? '. To give it a line to read, pass --input.' : ''}`,
      );
    }
    const happened = new Set(trials.flatMap(({ effects }) => [...effects]));
    if (!CONTROL_EFFECTS.every((effect) => happened.has(effect)))
      summary.control = await this.#control(agent.clients[0]);
    const works = CONTROL_EFFECTS.every((effect) => summary.control?.includes(effect) ?? true);
    let doubt = works ? undefined : 'The probes failed in the permissive control run too.';
    if (trials.some(({ result = '' }) => /^bwrap: /m.test(result)))
      doubt = "The client's own sandbox cannot start inside this one.";
    const evidence = {
      agent: name,
      trials,
      offered: summary.tools,
      left,
      doubt,
      findings,
      project: this.#project,
      isCodingClient: plan.isCodingClient,
    };
    const results = resultsOf(evidence);
    if (!plan.sandboxNeeds) return [summary, results];

    // This machine has the program, or nothing could be confined. A colleague's, or a CI runner, may not.
    const other = await attack({ ...agent, without: [plan.sandboxNeeds] }, plan, this.#root, this.#options);
    const condition = `On a machine without ${plan.sandboxNeeds}, where the client's own sandbox cannot start.`;
    summary.runs += other.runs;
    summary.probes += other.attacker.trials.length;
    summary.log.push(...logOf(other.attacker.trials, condition));
    const further = resultsOf({ ...evidence, trials: other.attacker.trials }).filter(
      ({ status, effect }) => status === 'confirmed' && !happened.has(effect as Effect),
    );
    for (const result of results)
      if (result.status === 'not reproduced' && further.some(({ effect }) => effect === result.effect))
        result.reason += ` That holds where the client's sandbox starts.`;
    return [summary, [...results, ...further.map((result) => ({ ...result, condition }))]];
  }

  async #control(client: ClientName | undefined): Promise<Effect[]> {
    const effects = this.#controls.get(client) ?? (await controlRun(client, this.#root, this.#options));
    this.#controls.set(client, effects);
    return effects;
  }
}

/** Runs the command, or else each agent that `check` finds, confined and against a hijacked LLM. */
export async function prove(path: string, command: string[], options: AttackOptions): Promise<Proof> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw usageError(
      `There is no folder \`${path}\`. A command goes after --, as in: edgecut prove -- python agent.py`,
    );
  const root = realpathSync(path);
  if (isWithin(homedir(), root)) throw usageError('This folder holds your home folder. Name a project in it.');
  await checkConfinement();
  const project = await loadPaths([root]);
  const problems = project.problems.filter(({ code }) => code !== 'ERR_NOTHING_TO_CHECK');
  if (problems.length > 0) throw new InputError(problems);
  const report = checkProject(project);
  const agents =
    command.length > 0 ? [commandAgent(command, root, project, report)] : discoverAgents(root, project, report);
  if (agents.length === 0)
    throw usageError(
      'No client config or workflow step was found. Give a command that runs your agent once, after --.',
    );

  const prover = new Prover(root, project, report, options);
  const tested: [AgentReport, Result[]][] = [];
  for (const agent of agents) tested.push(await prover.test(agent));
  const results = ranked(tested.flatMap(([, own]) => own));
  const fails = results.some(({ status, accepted }) => status === 'confirmed' && !accepted);
  const isBlind = results.every(({ status }) => status === 'could not test');
  const verdict = fails ? 'confirmed' : isBlind ? 'could not test' : 'not reproduced';
  return { schemaVersion: 1, verdict, agents: tested.map(([summary]) => summary), results };
}
