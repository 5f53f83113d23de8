import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { InputError, usageError } from '../../core/errors.ts';
import { emptyModel } from '../../core/model/references.ts';
import { PolicyCompiler } from '../../runtime/compile.ts';
import { liveAnswers } from '../../runtime/decision/answers.ts';
import { liveApprovals, publicPart } from '../../runtime/decision/approvals.ts';
import type { Labels } from '../../runtime/decision/policy.ts';
import { checkState, newState } from '../../runtime/decision/state.ts';
import type { Approval, StandingAnswer } from '../../runtime/decision/types.ts';
import { readJsonFile } from '../../runtime/files/file-storage.ts';
import { withFileLock } from '../../runtime/files/lock.ts';
import type { Guard } from '../../runtime/guard.ts';
import { correlationIdOf, guardOf, type Scope, scopeFile } from '../policy/enforcer.ts';
import { changeConfirmations, guessesNamed, readConfirmations } from './confirmations.ts';
import { acceptReviews, type Review } from './pins.ts';
import type { Places } from './places.ts';

/** Set for every server that a gateway starts: the configs of the gateways above it. */
export const PARENTS_VARIABLE = 'EDGECUT_GATEWAY_PARENTS';

const AGENT_VARIABLES = [
  PARENTS_VARIABLE,
  'CLAUDECODE',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'COPILOT_CLI',
  'CURSOR_AGENT',
  'GEMINI_CLI',
  'OPENCODE',
];

/** A client's own shell tool does not pass through the gateway, and a helpful model would run the command it was shown. */
export function requirePerson(): void {
  if (!isatty(0) && AGENT_VARIABLES.some((name) => process.env[name]))
    throw usageError(
      'This command is for a person, and an agent started it. Ask the user to run it in a terminal of their own.',
    );
}

function record(scope: Scope, type: 'reset' | 'pin' | 'confirm' | 'revoke', reason: string): Promise<void> {
  const time = new Date().toISOString();
  return scope.places.log.write({
    time,
    correlationId: correlationIdOf(scope),
    type,
    severity: 'low',
    reason,
    via: scope.kind,
  });
}

/** Reads a scope without creating it. Throws `InputError` when it is damaged. */
export function readScope(
  scope: Scope,
  withGranted = false,
): { labels: Labels; questions: Approval[]; answers: StandingAnswer[] } {
  const saved = readJsonFile(scopeFile(scope));
  const state = saved === undefined ? newState() : checkState(saved);
  const questions = liveApprovals(state).flatMap((one) => (one.granted && !withGranted ? [] : publicPart(one)));
  return { labels: state.labels, questions, answers: liveAnswers(state) };
}

/** The hook's sessions, the one that changed last first. */
export function hookScopes(places: Places): Scope[] {
  const names = existsSync(places.sessions) ? readdirSync(places.sessions) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .map((name): Scope => ({ kind: 'hook', places, sessionId: basename(name, '.json') }))
    .map((scope) => ({ scope, changed: statSync(scopeFile(scope), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((one, other) => other.changed - one.changed)
    .map(({ scope }) => scope);
}

/** Forgets a scope's labels, budgets and questions. It works on damaged state too. */
export async function resetScope(scope: Scope): Promise<void> {
  requirePerson();
  const path = scopeFile(scope);
  if (!existsSync(path))
    throw usageError(
      `Nothing is recorded for ${scope.kind === 'hook' ? `the session ${scope.sessionId}` : scope.places.project}.`,
    );
  await record(scope, 'reset', 'A person reset what had been read.');
  await withFileLock(path, () => rmSync(path, { force: true }));
}

function readAmong(
  scope: Scope,
  scopes: readonly Scope[],
  withGranted = false,
): ReturnType<typeof readScope> | undefined {
  try {
    return readScope(scope, withGranted);
  } catch (error) {
    // One damaged session must not keep a person from answering in another.
    if (scopes.length > 1 && error instanceof InputError) return undefined;
    throw error;
  }
}

const guardForAnswers = (scope: Scope): Guard =>
  guardOf(scope, new PolicyCompiler({ ...emptyModel(), sessions: { [scope.kind]: {} } }).policyOf(scope.kind));

/**
 * Grants the question with this id, if `confirm` agrees. Gives whether it did.
 * @param standing The answer covers the question's whole kind of call.
 */
export async function approveCall(
  scopes: readonly Scope[],
  id: string,
  confirm: (approval: Approval) => Promise<boolean>,
  standing = false,
): Promise<boolean> {
  requirePerson();
  for (const scope of scopes) {
    const approval = readAmong(scope, scopes, standing)?.questions.find((question) => question.id === id);
    if (!approval) continue;
    if (standing && !approval.kind) throw usageError('Each call of this kind needs an approval of its own.');
    const guard = guardForAnswers(scope);
    const by = { by: `edgecut ${scope.kind} ${standing ? 'allow' : 'approve'}` };
    if (!(await confirm(approval))) {
      await guard.reject(id, by);
      return false;
    }
    if (await guard.approve(id, { ...by, standing })) return true;
  }
  throw usageError(`No call waits under the id \`${id}\`. It may have expired, or been answered.`);
}

const projectScope = (places: Places, kind: 'gateway' | 'hook'): Scope =>
  kind === 'hook' ? { kind, places, sessionId: kind } : { kind, places };

export async function confirmTools(places: Places, kind: 'gateway' | 'hook', names: readonly string[]): Promise<void> {
  requirePerson();
  const confirmed = guessesNamed(places, kind, names);
  await record(projectScope(places, kind), 'confirm', `A person confirmed that these only read: ${names.join(', ')}.`);
  await changeConfirmations(places, (tools) => ({ ...tools, ...confirmed }));
}

/** Takes back a standing answer, by its id, or a confirmation, by its tool's name. */
export async function revoke(
  places: Places,
  kind: 'gateway' | 'hook',
  scopes: readonly Scope[],
  id: string,
): Promise<void> {
  const scope = scopes.find((each) => readAmong(each, scopes)?.answers.some((answer) => answer.id === id));
  if (scope) await guardForAnswers(scope).revoke(id);
  else if (Object.values(readConfirmations(places)).includes(id))
    await changeConfirmations(places, (tools) =>
      Object.fromEntries(Object.entries(tools).filter(([, name]) => name !== id)),
    );
  else
    throw usageError(
      `Nothing is allowed or confirmed under \`${id}\`. \`${places.command(kind, 'status')}\` lists what is.`,
    );
  await record(scope ?? projectScope(places, kind), 'revoke', `Revoked ${id}.`);
}

export async function acceptTools(places: Places, ids: readonly string[]): Promise<Review[]> {
  requirePerson();
  const accepted = await acceptReviews(places, ids);
  for (const { definition, id } of accepted)
    await record({ kind: 'gateway', places }, 'pin', `A person accepted ${definition.name} (${id}).`);
  return accepted;
}
