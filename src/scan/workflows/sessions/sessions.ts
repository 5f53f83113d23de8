import { createHash } from 'node:crypto';
import { remembered } from '../../../core/collections.ts';
import type { Facts } from '../../facts.ts';
import { PUSH, RUN } from '../runner/acts.ts';
import type { LlmCall } from '../runner/call.ts';
import type { Step } from '../runner/state.ts';
import { addSession, type Session, slug } from './elements.ts';

const ownName = ({ node }: Step): string => slug(String(node.id ?? node.name ?? ''));

/** The part of an id that names the workflow. */
export const idStem = ({ step }: LlmCall): string =>
  step.job.run.workflow.file.path
    .replace('.github/workflows/', '')
    .replace(/\.ya?ml$/i, '')
    .replaceAll(':', '-');

/** Made of names, so that it survives moved lines and reordered steps. */
function plainId(call: LlmCall): string {
  const { step, agent } = call;
  const callers = step.callers.map((caller) => ownName(caller) || slug(caller.action.replace(/.*\//, '')));
  const steps = step.node === step.job.node ? [] : [ownName(step) || agent];
  return [idStem(call), ...step.job.trail, ...callers, ...steps].join('/').replaceAll(':', '-');
}

/** The same for one call in the text of a workflow, however the workflow starts. */
const siteOf = ({ step, site }: LlmCall): string =>
  [
    step.job.run.workflow.file.path,
    ...[...step.callers, step].map(({ place }) => place.path.slice(2).join()),
    site,
  ].join('\n');

const fingerprint = ({ step, site }: LlmCall): string =>
  createHash('sha256')
    .update(site || JSON.stringify([...step.callers, step].map(({ node }) => node)))
    .digest('hex')
    .slice(0, 6);

const CRITICAL = new Set(['push', 'code', 'pull-request']);

/** What calls can reach that matters, to see whether staff runs get more than outsiders' runs. */
const powersOf = (calls: readonly LlmCall[]): string[] =>
  calls.flatMap(({ tools, outlets, told }) => [
    ...tools.flatMap(({ act }) => (act === RUN ? 'run' : act === PUSH ? 'push' : [])),
    ...outlets.map(({ kind }) => kind).filter((kind) => CRITICAL.has(kind)),
    ...(told.length > 0 || tools.some(({ reads }) => reads.length > 0) ? ['secret'] : []),
  ]);

/**
 * A step is one session over all the ways in which it starts. Where runs that staff start can do more than those of
 * outsiders, they are a second one, so that an outsider is never shown to reach what a condition keeps for staff.
 */
function sessionsAt(id: string, calls: LlmCall[], open: ReadonlySet<LlmCall>): Session[] {
  const [outsiders, staff] = [calls.filter((call) => open.has(call)), calls.filter((call) => !open.has(call))];
  if (outsiders.length === 0) return [{ id, calls, covers: calls }];
  const reached = new Set(powersOf(outsiders));
  if (powersOf(staff).every((power) => reached.has(power))) return [{ id, calls: outsiders, covers: calls }];
  return [
    { id, calls: outsiders, covers: outsiders },
    { id: `${id}@staff`, calls: staff, covers: staff },
  ];
}

/** `calls` has each call after those whose replies it reads. */
export function addSessions(facts: Facts, calls: readonly LlmCall[]): void {
  const open = new Set<LlmCall>();
  const byId = new Map<string, Map<string, LlmCall[]>>();
  for (const call of calls) {
    if (call.texts.some(({ writers }) => writers === 'anyone') || call.follows.some((earlier) => open.has(earlier)))
      open.add(call);
    remembered(
      remembered(byId, plainId(call), () => new Map()),
      siteOf(call),
      (): LlmCall[] => [],
    ).push(call);
    const { notes, repository } = call.step.job.run;
    if (repository.settings.private === undefined) facts.assume('The repository is public (repository.private).');
    for (const note of notes) facts.assume(note);
  }
  const taken = new Set<string>();
  const sessions = [...byId].flatMap(([plain, sites]) =>
    [...sites.values()].flatMap((same) => {
      const base = sites.size > 1 ? `${plain}~${fingerprint(same[0] as LlmCall)}` : plain;
      let id = base;
      for (let copy = 2; taken.has(id); copy++) id = `${base}-${copy}`;
      taken.add(id);
      return sessionsAt(id, same, open);
    }),
  );
  const idOf = new Map(sessions.flatMap(({ id, covers }) => covers.map((call) => [call, id] as const)));
  for (const session of sessions) addSession(facts, session, idOf);
}
