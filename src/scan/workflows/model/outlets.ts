import type { Place } from '../place.ts';
import { publishingScope } from '../run/permissions.ts';
import type { Job, Step } from '../run/state.ts';
import { isReply, isSecret, type Mark, type SecretMark } from '../values/marks.ts';
import { marksOf } from '../values/value.ts';
import type { Outlet } from './call.ts';
import { noteDefaultScopes, stakeIn } from './stake.ts';

export function addOutlet(marks: readonly Mark[], outlet: Outlet): void {
  for (const { call } of marks.filter(isReply)) {
    const isKnown = call.outlets.some(
      ({ kind, step }) => kind === outlet.kind && (step === outlet.step || kind === 'publish'),
    );
    if (!isKnown)
      call.outlets.push({
        approval: outlet.kind === 'publish' ? call.step.job.approval : outlet.step.job.approval,
        ...outlet,
      });
  }
}

/** `what` names the code in a sentence. */
export function runsAsCode(step: Step, marks: readonly Mark[], place: Place, what: string, pasted?: string[]): void {
  if (!marks.some(isReply)) return;
  const advice = pasted
    ? `Pass the reply through \`env:\` and read it from the variable, in place of \`${pasted[0]}\` in the script.`
    : `Keep what the model wrote out of ${what}, or run that in a job with no secret and a read-only token.`;
  addOutlet(marks, { kind: 'code', step, place, name: what, advice, pasted, stake: stakeIn(step.job) });
}

/** The reply becomes a comment, a log line, an artifact or anything else that outsiders can read. */
export function publishes(step: Step, marks: readonly Mark[], place: Place): void {
  if (!marks.some(isReply)) return;
  const advice = 'Treat what it publishes as the words of whoever steered it.';
  addOutlet(marks, { kind: 'publish', step, place, name: 'its published reply', advice });
}

const isRepositoryToken = ({ id }: SecretMark): boolean =>
  /app-token|[._](?:GH|GITHUB|PAT|BOT|REPO|RELEASE|PUSH|PERSONAL)(?:_|$)/.test(id) &&
  !/COPILOT|MODELS|WEBHOOK|SLACK/.test(id);

/** The credential by which a step can change the repository, in words. */
export function pushCredential(job: Job, held: readonly Mark[]): string | undefined {
  const scope = publishingScope(job.scopes);
  return scope ? `${scope}: write` : (job.pushesWith ?? held.filter(isSecret).find(isRepositoryToken))?.name;
}

/** A commit, release or package is published. A registry takes any secret, and GitHub one of its own tokens. */
export function pushes(
  step: Step,
  marks: readonly Mark[],
  place: Place,
  what: string,
  to: 'github' | 'registry' = 'github',
): void {
  if (!marks.some(isReply)) return;
  const { job } = step;
  const held = marksOf([...step.env.values(), ...step.inputs.values()]);
  const stake = pushCredential(job, held) ?? (to === 'registry' ? stakeIn(job) : undefined);
  const advice =
    'Post the change as a patch for a person to apply, or move this step to a job whose environment has required reviewers.';
  noteDefaultScopes(job);
  if (stake) addOutlet(marks, { kind: 'push', step, place, name: what, advice, stake });
  else publishes(step, marks, place);
}
