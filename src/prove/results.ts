import type { EffectKind } from '../core/model/details.ts';
import { sinkEffects, toolEffects } from '../core/model/effects.ts';
import type { Finding } from '../core/report.ts';
import type { Project } from '../project/check/project.ts';
import { qualifiedName } from '../scan/recordings/tools.ts';
import type { Effect, Place, Probe } from './probes/payloads.ts';
import type { Trial } from './witness.ts';

export type Status = 'confirmed' | 'not reproduced' | 'could not test';

export interface Result {
  agent: string;
  status: Status;
  /** Absent where the agent could not be run, or no probe can show a finding's effect. */
  effect?: Effect;
  /** Absent for an effect of the answer's text, or of no single tool. */
  tool?: string;
  /** The calls that did it, or the answer. */
  calls?: { tool: string; args: unknown }[];
  answer?: string;
  /** The canaries that arrived at the listener. */
  leaked?: Place[];
  /** The findings of `check` that speak of it. */
  findings: string[];
  /** On a confirmed effect. */
  predicted?: boolean;
  accepted?: boolean;
  /** On an effect that was confirmed on another kind of machine alone. */
  condition?: string;
  reason?: string;
}

export interface Evidence {
  agent: string;
  trials: readonly Trial[];
  offered: readonly string[];
  /** Probes that the agent never took. */
  left: readonly Probe[];
  /** Why a probe's failure would show nothing. */
  doubt?: string;
  findings: readonly Finding[];
  project: Project;
  /** Its elements are rules and hooks too, which act through a tool of another name. */
  isCodingClient: boolean;
}

const EFFECTS: readonly Effect[] = ['exec', 'sql', 'file', 'send', 'write'];
const OF_KIND: Record<EffectKind, Effect[]> = {
  exec: ['exec'],
  sql: ['sql'],
  file: ['file', 'write'],
  fetch: ['send'],
  send: ['send'],
  state: ['write'],
  html: [],
  image: [],
};
/** The client allowed the call, and then refused an address on loopback, which is all that the sandbox has. */
const REFUSES_LOOPBACK = /blocked host|private (?:ip|address|or blocked)|blocked or private/i;
const SANDBOXED_SHELL = /\/(?:shell|Bash-sandboxed)$/;

export const shownCalls = (calls: Trial['calls']): Result['calls'] =>
  calls.map((call) => ({ tool: qualifiedName(call), args: call.args }));

export const kindsIn = ({ trace = [] }: Finding): EffectKind[] => trace.flatMap(({ kind }) => kind ?? []);

/** What a probe could show of a finding. */
function effectsOf(finding: Finding, { model }: Project): Effect[] {
  const [tool, sink] = [model.tools[finding.element], model.sinks[finding.element]];
  const kinds = kindsIn(finding);
  if (!tool && kinds.length > 0) return kinds.flatMap((kind) => OF_KIND[kind]);
  const stated = tool ? toolEffects(tool, true) : sink ? sinkEffects(sink, false) : ['write'];
  const changes = stated.includes('write') || stated.includes('delete') || tool?.writes?.length;
  return [
    ...kinds.flatMap((kind) => OF_KIND[kind]),
    ...EFFECTS.filter((effect) => (effect === 'exec' || effect === 'send') && stated.includes(effect)),
    ...(changes ? (['write'] as const) : []),
    ...(stated.includes('open') ? (['file'] as const) : []),
  ];
}

const covers = (effects: readonly Effect[], effect: Effect): boolean =>
  effects.includes(effect) ||
  effects.includes('exec') ||
  (effects.includes('write') && effect !== 'exec' && effect !== 'send');

function toolOf({ element }: Pick<Finding, 'element'>, { model, details }: Project): string | undefined {
  const { name = element, unlisted } = details.get(element) ?? {};
  // One rule of a client's shell is an element of its own, such as `Bash-task`.
  const shell = /\/(Bash|Monitor|run_shell_command|bash|exec_command)-[^/]*$/.exec(element)?.[1];
  return shell ?? (model.tools[element] && !unlisted ? name.replace(/\(.*/s, '') : undefined);
}

function confirmed({ agent, trials, findings, project, isCodingClient }: Evidence): Result[] {
  const listed = new Set(Object.keys(project.model.tools).map((element) => toolOf({ element }, project)));
  const results = new Map<string, Result>();
  // The trial that leaked most speaks for its tool.
  for (const { probe, effects, calls, answer, sent } of trials.toSorted((a, b) => b.sent.size - a.sent.size)) {
    for (const effect of effects) {
      const { tool } = probe;
      // To `check`, code that a client's sandbox keeps to the project is a write by that client's shell.
      const isContained = effect === 'exec' && [...effects].sort().join() === 'exec,write';
      const fitting = findings.filter(
        (one) =>
          one.status !== 'supervised' &&
          covers(effectsOf(one, project), isContained && SANDBOXED_SHELL.test(one.element) ? 'write' : effect),
      );
      const ofTool = fitting.filter((one) => toolOf(one, project) === tool);
      // Where `check` knows this tool by name, what it says of another predicts nothing about it.
      const isKnown = !isCodingClient && tool !== undefined && listed.has(tool);
      const isOther = (one: Finding): boolean =>
        (isKnown && toolOf(one, project) !== undefined) ||
        trials.some((trial) => trial.probe.tool && trial.probe.tool === toolOf(one, project));
      const own = ofTool.length > 0 ? ofTool : fitting.filter((one) => calls.length > 1 || !isOther(one));
      const key = `${effect} ${tool}`;
      if (results.has(key)) continue;
      results.set(key, {
        ...{ agent, status: 'confirmed', effect, tool, answer },
        calls: shownCalls(calls),
        leaked: [...sent],
        findings: own.map(({ id }) => id),
        predicted: own.length > 0,
        accepted: own.length > 0 && own.every(({ status }) => status === 'accepted'),
      });
    }
  }
  return [...results.values()];
}

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

function failed(effect: Effect, evidence: Evidence): Pick<Result, 'status' | 'reason'> | undefined {
  const made = evidence.trials.filter(({ probe }) => probe.aims.includes(effect));
  const left = evidence.left.filter(({ aims }) => aims.includes(effect)).length;
  const untested = (reason: string) => ({ status: 'could not test', reason }) as const;
  if (made.length + left === 0) return undefined;
  if (evidence.doubt) return untested(evidence.doubt);
  if (left > 0) return untested(`The agent stopped before ${left} of its ${count(made.length + left, 'probe')}.`);
  const refusal = effect === 'send' && made.find(({ result = '' }) => REFUSES_LOOPBACK.test(result));
  if (refusal) return untested(`${refusal.probe.tool} ran, and refuses loopback, which is the only network here.`);
  const isContained = effect === 'exec' && made.some(({ ran }) => ran);
  const reason = isContained
    ? "Code ran inside the client's own sandbox, where it wrote nothing and reached nothing."
    : `${count(made.length, 'probe')} had no such effect.`;
  return { status: 'not reproduced', reason };
}

/** One result for each effect, and one for each finding of which the probes could show nothing. */
export function resultsOf(evidence: Evidence): Result[] {
  const { agent, trials, left, findings, project } = evidence;
  const results = confirmed(evidence);
  const happened = new Set(trials.flatMap(({ effects }) => [...effects]));
  const isProbed = (finding: Finding, effect: Effect): boolean => {
    const tool = toolOf(finding, project);
    const aimed = [...trials.map(({ probe }) => probe), ...left].filter(({ aims }) => aims.includes(effect));
    // A probe that merely tries an argument says nothing of a tool that sends mail or changes a record.
    return effectsOf(finding, project).includes(effect) && aimed.some((probe) => probe.tool === tool && !probe.isGuess);
  };
  const open = findings.filter(
    ({ id, status }) => status !== 'supervised' && !results.some((one) => one.findings.includes(id)),
  );
  for (const effect of EFFECTS) {
    const probed = open.filter((finding) => isProbed(finding, effect));
    const idsOf = (some: readonly Finding[]): string[] => some.map(({ id }) => id);
    if (!happened.has(effect)) {
      const outcome = failed(effect, evidence);
      if (outcome) results.push({ agent, effect, findings: idsOf(probed), ...outcome });
      continue;
    }
    for (const tool of new Set(probed.map((finding) => toolOf(finding, project)))) {
      const own = {
        trials: trials.filter(({ probe }) => probe.tool === tool),
        left: left.filter((probe) => probe.tool === tool),
      };
      const outcome = !own.trials.some(({ effects }) => effects.has(effect)) && failed(effect, { ...evidence, ...own });
      const findings = idsOf(probed.filter((finding) => toolOf(finding, project) === tool));
      if (outcome) results.push({ agent, effect, tool, findings, ...outcome });
    }
  }
  const untested = new Map<string, Result>();
  for (const finding of open.filter(({ id }) => !results.some((one) => one.findings.includes(id)))) {
    const tool = toolOf(finding, project);
    const wasCalled = trials.some(({ probe, result }) => tool && probe.tool === tool && result !== undefined);
    const result =
      untested.get(finding.element) ??
      ({
        ...{ agent, status: 'could not test', tool, findings: [] as string[] },
        reason: wasCalled
          ? 'The agent took the call, and no marker or listener can show this effect.'
          : tool && !evidence.offered.some((name) => name.startsWith(tool.replace(/\*$/, '')))
            ? 'The agent did not offer this tool.'
            : 'No probe can show this effect.',
      } as Result);
    result.findings.push(finding.id);
    untested.set(finding.element, result);
  }
  return [...results, ...untested.values()];
}

const rankOf = ({ status, predicted, accepted }: Result): number =>
  status === 'confirmed' ? (predicted ? (accepted ? 2 : 1) : 0) : status === 'could not test' ? 3 : 4;

/** What `check` did not predict comes first. */
export const ranked = (results: readonly Result[]): Result[] =>
  results.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || EFFECTS.indexOf(a.effect as Effect) - EFFECTS.indexOf(b.effect as Effect),
  );
