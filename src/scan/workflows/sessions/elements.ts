import { appendTo } from '../../../core/collections.ts';
import { type Detail, type Remedy, withRemedies } from '../../../core/model/details.ts';
import type { Sink, Tool as ToolElement } from '../../../core/model/schema.ts';
import type { Facts } from '../../facts.ts';
import { remediesFor } from '../remedies/index.ts';
import { PUSH, RUN } from '../runner/acts.ts';
import type { LlmCall, Outlet, Tool } from '../runner/call.ts';
import { isQuiet } from '../runner/call.ts';
import type { Approval } from '../runner/state.ts';
import type { Place } from '../syntax/place.ts';
import { isInClone } from '../syntax/repository.ts';
import { type SecretTaint, type TextTaint, textTaint, union } from '../values/taint.ts';
import { HOLE } from '../values/value.ts';
import { leakAdvice, runnerAdvice, secretAdvice, toolAdvice } from './advice.ts';

export interface Session {
  id: string;
  /** The calls whose tools and outlets it has. */
  calls: readonly LlmCall[];
  /** Those, and the calls by staff that can do no more. */
  covers: readonly LlmCall[];
}

export const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 40);

const MAX_SOURCES = 4;
const REACH = ['anyone', 'unknown', 'staff'];

const firstBy = <T>(items: readonly T[], key: (item: T) => string): T[] => {
  const first = new Map<string, T>();
  for (const item of items) if (!first.has(key(item))) first.set(key(item), item);
  return [...first.values()];
};

/** A place in a clone of another repository is shown at the step or the job that leads there. */
const shown = (place: Place, { step }: LlmCall): Place =>
  isInClone(place)
    ? ([step.job.entry, ...step.callers, step].findLast((holder) => !isInClone(holder.place))?.place.child('uses') ??
      place)
    : place;

const detail = (call: LlmCall, name: string, place = call.place, advice?: string): Detail => ({
  name: name.replaceAll(HOLE, '…'),
  span: shown(place, call).span(),
  advice: advice?.replaceAll(HOLE, '…'),
  discoveredBy: 'workflows',
});

/** Staff can steer any run, even when no text of theirs is seen to reach the model. */
function addSources(facts: Facts, { id, calls }: Session, first: LlmCall): string[] {
  const taints = calls
    .flatMap(({ texts }) => texts)
    .sort((one, other) => REACH.indexOf(one.writers) - REACH.indexOf(other.writers));
  const sources = firstBy<TextTaint>(taints, (taint) => taint.id).slice(0, MAX_SOURCES);
  if (sources.every(({ writers }) => writers === 'unknown'))
    sources.push(textTaint('task', 'its task', 'staff', first.place));
  return sources.map(({ id: own, name, writers, place = first.place }) => {
    const advice =
      writers === 'unknown'
        ? `State \`trust\` and \`writers\` for \`${id}/from.${own}\` in the threat model.`
        : undefined;
    const source = writers === 'unknown' ? ({ trust: 'unknown' } as const) : ({ trust: 'untrusted', writers } as const);
    return facts.add('sources', `${id}/from.${own}`, source, detail(first, name, place, advice));
  });
}

const GUARDED_SHELL: ToolElement = { effects: ['exec', 'send'], assumed: ['exec'] };

function effectsOf({ act, grant, privilege }: Tool): ToolElement {
  if (act === RUN) return privilege ? { effects: ['exec'] } : { effects: ['exec'], consequence: 'moderate' };
  if (act === PUSH) return { effects: ['write', 'send'], consequence: 'critical' };
  return { effects: act ? ['send'] : grant.isUnknown ? 'unknown' : [] };
}

function addTools(
  facts: Facts,
  { id, calls }: Session,
  first: LlmCall,
  addSecret: (taint: SecretTaint) => string,
): string[] {
  const weight = (tool: Tool): number =>
    (tool.privilege ? 4 : 0) + (isQuiet(tool) ? 0 : 2) + (tool.reads.length > 0 ? 1 : 0);
  const all = calls.flatMap(({ tools }) => tools).sort((one, other) => weight(other) - weight(one));
  const tools = firstBy(all, ({ grant }) => grant.name);
  const byAct = new Map<Tool['act'], Tool[]>();
  for (const tool of tools) appendTo(byAct, tool.act, tool);
  const taken = new Set<string>();
  return tools.map((tool) => {
    const { grant, act, reads } = tool;
    let own = `${id}/${slug(grant.name) || 'tool'}`;
    while (taken.has(own)) own += '+';
    taken.add(own);
    const guarded = act === RUN && !tool.privilege ? runnerAdvice(first.step.job) : undefined;
    const element = guarded ? { ...GUARDED_SHELL } : effectsOf(tool);
    if (grant.assumed) element.assumed = true;
    if (reads.length > 0) element.reads = reads.map(addSecret);
    const advice = guarded ?? toolAdvice(tool, byAct.get(act) ?? [], own, calls);
    return facts.add('tools', own, element, detail(first, grant.name, grant.place, advice));
  });
}

const PUSHED: Sink = { kind: 'text', readers: 'anyone', effects: ['write'], consequence: 'critical' };
const SINKS: Record<Outlet['kind'], [name: string, sink?: Sink]> = {
  code: ['script', { kind: 'shell' }],
  push: ['push', PUSHED],
  'pull-request': ['pull-request', PUSHED],
  publish: ['reply', { kind: 'text', readers: 'anyone' }],
  unknown: ['handed-on'],
};

/** One for each kind and job, and just one for all the places where the reply is published. */
function outletsOf({ calls }: Session, first: LlmCall): [string, Outlet][] {
  const isGuarded = first.step.job.guardedSecrets().length > 0;
  const hasShell = calls.some(({ tools }) =>
    tools.some(({ act, privilege }) => privilege || (isGuarded && act === RUN)),
  );
  const nameOf = ({ kind, step }: Outlet): string => {
    const isElsewhere = kind !== 'publish' && step.job.node !== first.step.job.node;
    return SINKS[kind][0] + (isElsewhere ? `-in-${step.job.trail.at(-1)}` : '');
  };
  const addsNothing = ({ kind, step, pasted }: Outlet, call: LlmCall): boolean =>
    hasShell && (kind === 'publish' || (kind === 'code' && !pasted && step.job === call.step.job));
  const outlets = calls
    .flatMap((call) => call.outlets.filter((outlet) => !addsNothing(outlet, call)))
    .sort(
      (one, other) =>
        Number(!!one.approval) - Number(!!other.approval) || Number(!one.privilege) - Number(!other.privilege),
    );
  return firstBy(outlets, nameOf).map((outlet) => [nameOf(outlet), outlet]);
}

export function addSession(facts: Facts, session: Session, idOf: ReadonlyMap<LlmCall, string>): void {
  const { id, calls } = session;
  const first = calls[0] as LlmCall;
  const { node, job } = first.step;
  const addApproval = (owner: string, on: string[], { name, place }: Approval): string =>
    facts.add('controls', `${owner}/approval`, { kind: 'approval', on }, detail(first, name, place));
  const addSecret = (taint: SecretTaint): string =>
    facts.add('secrets', `${id}/${taint.id}`, {}, detail(first, taint.name, taint.place, secretAdvice(taint)));
  const earlier = calls.flatMap(({ follows }) => follows.flatMap((call) => idOf.get(call) ?? []));
  const told = calls.reduce<readonly SecretTaint[]>((taints, call) => union(taints, call.told), []);
  const context = [
    ...addSources(facts, session, first),
    ...new Set(earlier.filter((other) => other !== id)),
    ...told.map(addSecret),
  ];
  const tools = addTools(facts, session, first, addSecret);
  if (tools.length > 0 && job.approval && calls.every(({ step }) => step.job.approval))
    addApproval(id, [...tools], job.approval);
  const output: string[] = [];
  for (const [name, { kind, privilege, step, place, approval, advice, name: phrase }] of outletsOf(session, first)) {
    const own = tools.includes(`${id}/${name}`) ? `${id}/${name}+` : `${id}/${name}`;
    const isMild = kind === 'code' && !privilege;
    const guarded = isMild ? runnerAdvice(step.job) : undefined;
    const cut =
      kind === 'code' && privilege ? `${advice} Code that runs there gets ${privilege}.` : (guarded ?? advice);
    const about = detail(first, phrase, place, (kind === 'publish' && leakAdvice(calls)) || cut);
    const [, sink] = SINKS[kind];
    if (!sink) tools.push(facts.add('tools', own, { effects: 'unknown' }, { ...about, unlisted: true }));
    else {
      const milder: Partial<Sink> = guarded ? { assumed: true } : { consequence: 'moderate' };
      output.push(facts.add('sinks', own, { ...sink, ...(isMild && milder) }, about));
    }
    if (approval) addApproval(own, [own], approval);
  }
  let remedies: Remedy[] | undefined;
  const get = (): Remedy[] => {
    remedies ??= remediesFor(calls);
    return remedies;
  };
  const about = detail(first, String(node.name ?? node.id ?? job.trail.at(-1)), first.place, first.changes[0]?.summary);
  const routes = [...new Set(calls.map(({ step }) => `the event \`${step.scenario.event}\``))];
  facts.add('sessions', id, { context, tools, output }, withRemedies({ ...about, routes }, get));
}
