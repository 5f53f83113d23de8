import { remembered } from '../../../core/collections.ts';
import { DEFAULT_SCOPES, publishingScope, writeScopes } from '../syntax/permissions.ts';
import type { Repository } from '../syntax/repository.ts';
import type { JobDefinition, Mapping, Workflow } from '../syntax/workflow.ts';
import { mapping } from '../syntax/workflow.ts';
import type { Job } from './state.ts';

export const CACHE = 'the cache';

/** What code that runs in a job can take or change, in words. Undefined when there is nothing. */
export function privilegeIn(job: Job): string | undefined {
  const { scopes, run } = job;
  const [secret] = job.secrets();
  if (secret) return secret.name;
  noteDefaultScopes(job);
  // That scope pays for the LLM while the job lasts, and changes nothing.
  const scope = scopes.find((name) => name !== 'copilot-requests');
  if (scope) return `a token with ${scope}: write`;
  const release = canSaveCache(job) ? releaseThatRestoresCache(run.repository) : undefined;
  return release && `${CACHE} that ${release} restores`;
}

export function noteDefaultScopes({ scopes, run }: Job): void {
  if (scopes === DEFAULT_SCOPES && run.repository.settings.permissions === undefined)
    run.notes.add('A job without `permissions` has a token that can write (repository.permissions).');
}

/** A run that an outsider starts gets a cache that it can only read, unless `cache-mode` says otherwise. */
export function canSaveCache({ node, workflow, entry, run }: Job): boolean {
  const mode =
    node['cache-mode'] ?? workflow.top['cache-mode'] ?? entry.node['cache-mode'] ?? run.workflow.top['cache-mode'];
  if (mode !== undefined) return String(mode).startsWith('write');
  return run.scenario.by !== 'outsider' && !run.scenario.event.startsWith('pull_request');
}

export function restoresCache({ uses, with: inputs }: Mapping): boolean {
  const { cache, 'enable-cache': enabled, 'bundler-cache': bundler } = mapping(inputs);
  const action = String(uses ?? '');
  if (action.startsWith('actions/setup-go@')) return String(cache) !== 'false';
  return (
    /cache(?:\/restore)?@/.test(action) ||
    (action.includes('setup') && [cache, enabled, bundler].some((on) => on && on !== 'false'))
  );
}

function isRelease({ top }: Workflow, { node: job, steps }: JobDefinition): boolean {
  if (
    !steps.some(({ node }) => restoresCache(node)) ||
    /^(?:none|write-only)$/.test(String(job['cache-mode'] ?? top['cache-mode']))
  )
    return false;
  const scopes = writeScopes(job.permissions) ?? writeScopes(top.permissions) ?? DEFAULT_SCOPES;
  return (
    !!publishingScope(scopes) ||
    scopes.includes('id-token') ||
    /secrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify([job, top.env]))
  );
}

const releases = new WeakMap<Repository, string | undefined>();

/** The jobs that can publish or hold a secret, and that run what they take from the cache. */
export function* releasesIn(repository: Repository): Generator<[path: string, job: JobDefinition]> {
  // A release is at risk whether or not its own file is checked.
  const all = repository.folder
    .list(`${repository.root}.github/workflows`)
    .map(({ name }) => `.github/workflows/${name}`);
  for (const path of new Set([...repository.paths, ...all.filter((name) => /\.ya?ml$/.test(name))])) {
    const workflow = /cache|setup-go/.test(repository.peek(path) ?? '') && repository.other(path);
    if (workflow) for (const job of workflow.jobs.values()) if (isRelease(workflow, job)) yield [path, job];
  }
}

function releaseThatRestoresCache(repository: Repository): string | undefined {
  return remembered(releases, repository, () => {
    const [first] = releasesIn(repository);
    return first && `the job ${first[1].id} of ${first[0].replace(/.*\//, '')}`;
  });
}
