import type { Repository } from '../repository.ts';
import { pathsIn } from '../run/files.ts';
import { DEFAULT_SCOPES, publishingScope, writeScopes } from '../run/permissions.ts';
import type { Job, Step } from '../run/state.ts';
import { HOLE, join, UNKNOWN, unknown, withoutSecrets } from '../values/value.ts';
import { type Mapping, mapping, type Workflow } from '../workflow.ts';

/** A run that an outsider starts gets a cache that it can only read, unless `cache-mode` says otherwise. */
export function canSaveCache({ node, workflow, entry, run }: Job): boolean {
  const mode =
    node['cache-mode'] ?? workflow.top['cache-mode'] ?? entry.node['cache-mode'] ?? run.workflow.top['cache-mode'];
  if (mode !== undefined) return String(mode).startsWith('write');
  return run.scenario.by !== 'outsider' && !run.scenario.event.startsWith('pull_request');
}

function restoresCache({ uses, with: inputs }: Mapping): boolean {
  const { cache, 'enable-cache': enabled, 'bundler-cache': bundler } = mapping(inputs);
  const action = String(uses ?? '');
  if (action.startsWith('actions/setup-go@')) return String(cache) !== 'false';
  return (
    /cache(?:\/restore)?@/.test(action) ||
    (action.includes('setup') && [cache, enabled, bundler].some((on) => on && on !== 'false'))
  );
}

function isRelease({ top }: Workflow, job: Mapping): boolean {
  if (
    !Array.isArray(job.steps) ||
    !job.steps.some(restoresCache) ||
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

/** A job that can publish or holds a secret, and that runs what it takes from the cache. */
export function releaseThatRestoresCache(repository: Repository): string | undefined {
  if (!releases.has(repository)) {
    const found = repository.workflows.flatMap((workflow) =>
      [...workflow.jobs].flatMap(([id, job]) =>
        isRelease(workflow, job) ? [`the job ${id} of ${workflow.file.path.replace(/.*\//, '')}`] : [],
      ),
    );
    releases.set(repository, found[0]);
  }
  return releases.get(repository);
}

const knownStart = (key: string): string => key.trim().split(HOLE)[0] ?? '';

/** `actions/cache` restores now and saves when its job ends. */
export function useCache(step: Step): void {
  const { job, action } = step;
  const { caches } = job.run.repository;
  const paths = pathsIn(step.input('path'));
  const key = knownStart(step.input('key').text);
  const wanted = [
    key,
    ...step
      .input('restore-keys')
      .text.split('\n')
      .filter((line) => line.trim())
      .map(knownStart),
  ];
  const save = (): void => {
    const marks = withoutSecrets(paths.flatMap((path) => job.files.marksAt(path)));
    if (marks.length > 0 && canSaveCache(job)) caches.set(key, join(caches.get(key) ?? UNKNOWN, unknown(marks)));
  };
  for (const [saved, value] of action.endsWith('/save') ? [] : caches)
    if (wanted.some((start) => saved.startsWith(start) || start.startsWith(saved)))
      for (const path of paths) job.files.append(path, value);
  if (action.endsWith('/save')) save();
  else if (!action.endsWith('/restore')) job.atEnd.push(save);
}
