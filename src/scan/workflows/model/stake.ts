import { canSaveCache, releaseThatRestoresCache } from '../actions/caches.ts';
import { DEFAULT_SCOPES } from '../run/permissions.ts';
import type { Job } from '../run/state.ts';

/** What code that runs in a job can take or change, in words. Undefined when there is nothing. */
export function stakeIn(job: Job): string | undefined {
  const { scopes, run } = job;
  const [secret] = job.secrets();
  if (secret) return secret.name;
  noteDefaultScopes(job);
  if (scopes[0]) return `a token with ${scopes[0]}: write`;
  const release = canSaveCache(job) ? releaseThatRestoresCache(run.repository) : undefined;
  return release && `the cache that ${release} restores`;
}

export function noteDefaultScopes({ scopes, run }: Job): void {
  if (scopes === DEFAULT_SCOPES && run.repository.settings.permissions === undefined)
    run.notes.add('A job without `permissions` has a token that can write (repository.permissions).');
}
