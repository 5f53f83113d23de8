import { publishingScope } from '../syntax/permissions.ts';
import type { Place } from '../syntax/place.ts';
import { isReply, isSecret, type SecretTaint, type Taint } from '../values/taint.ts';
import { taintsOf } from '../values/value.ts';
import type { Outlet } from './call.ts';
import { callsIn } from './call.ts';
import { noteDefaultScopes, privilegeIn } from './privileges.ts';
import type { Job, Step } from './state.ts';

export function addOutlet(taints: readonly Taint[], outlet: Outlet): void {
  for (const call of callsIn(taints)) {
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
export function runsAsCode(step: Step, taints: readonly Taint[], place: Place, what: string, pasted?: string[]): void {
  if (!taints.some(isReply)) return;
  const advice = pasted
    ? `Pass the reply through \`env:\` and read it from the variable, in place of \`${pasted[0]}\` in the script.`
    : `Keep what the LLM wrote out of ${what}, or run that in a job with no secret and a read-only token.`;
  addOutlet(taints, { kind: 'code', step, place, name: what, advice, pasted, privilege: privilegeIn(step.job) });
}

/** The reply becomes a comment, a log line, an artifact or anything else that outsiders can read. */
export function publishes(step: Step, taints: readonly Taint[], place: Place): void {
  if (!taints.some(isReply)) return;
  const advice = 'Treat what it publishes as the words of whoever steered it.';
  addOutlet(taints, { kind: 'publish', step, place, name: 'its published reply', advice });
}

/** The LLM's changes become a pull request, which does nothing until a person merges it. */
export function proposes(step: Step, taints: readonly Taint[], place: Place): void {
  const approval = { name: 'the person who merges', place };
  const advice = "Review its pull requests as you would a stranger's.";
  addOutlet(taints, { kind: 'pull-request', step, place, name: 'its pull request', advice, approval });
}

const isRepositoryToken = ({ id }: SecretTaint): boolean =>
  /app-token|[._](?:GH|GITHUB|PAT|BOT|REPO|RELEASE|PUSH|PERSONAL)(?:_|$)/.test(id) &&
  !/COPILOT|MODELS|WEBHOOK|SLACK/.test(id);

/** The credential by which a step can change the repository, in words. */
export function pushCredential(job: Job, held: readonly Taint[]): string | undefined {
  const scope = publishingScope(job.scopes);
  return scope ? `${scope}: write` : (job.pushesWith ?? held.filter(isSecret).find(isRepositoryToken))?.name;
}

/** A commit, release or package is published. A registry takes any secret, and GitHub one of its own tokens. */
export function pushes(
  step: Step,
  taints: readonly Taint[],
  place: Place,
  what: string,
  to: 'github' | 'pages' | 'registry' = 'github',
): void {
  if (!taints.some(isReply)) return;
  const { job } = step;
  const held = taintsOf([...step.env.values(), ...step.inputs.values()]);
  const pages = job.scopes.includes('pages') ? 'pages: write' : undefined;
  // What an action that pushes is given as its `token` can push, whatever the secret is called.
  const given = step
    .input('token')
    .taints.filter(isSecret)
    .find(({ isJobToken }) => !isJobToken)?.name;
  const privilege =
    to === 'pages' ? pages : (pushCredential(job, held) ?? given ?? (to === 'registry' ? privilegeIn(job) : undefined));
  const advice =
    'Post the change as a patch for a person to apply, or move this step to a job whose environment has required reviewers.';
  noteDefaultScopes(job);
  if (privilege) addOutlet(taints, { kind: 'push', step, place, name: what, advice, privilege });
  else publishes(step, taints, place);
}
