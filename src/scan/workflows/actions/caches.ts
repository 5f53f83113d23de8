import { remembered } from '../../../core/collections.ts';
import { keysMeet } from '../links.ts';
import { pathsIn } from '../runner/files.ts';
import { canSaveCache } from '../runner/privileges.ts';
import type { Step } from '../runner/state.ts';
import type { Repository } from '../syntax/repository.ts';
import { isReply } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { HOLE, join, taintsOf, UNKNOWN, unknown, withoutSecrets } from '../values/value.ts';

interface Caches {
  /** What the runs of a repository have saved for later runs, by cache key. */
  saved: Map<string, Value>;
  /** Every key that a step has saved or asked for, as far as it is known. */
  keys: Set<string>;
}

const saves = new WeakMap<Repository, Caches>();

export const cacheHoldsReply = (repository: Repository): boolean =>
  taintsOf(saves.get(repository)?.saved.values() ?? []).some(isReply);

/** Empties the caches, and gives what they held. Undefined when no step has used one. */
export function takeCaches(repository: Repository): Caches | undefined {
  const caches = saves.get(repository);
  saves.delete(repository);
  return caches;
}

const knownStart = (key: string): string => key.trim().split(HOLE)[0] ?? '';

/** `actions/cache` restores now and saves when its job ends. */
export function useCache(step: Step): void {
  const { job, action } = step;
  const { saved: caches, keys } = remembered(saves, job.run.repository, () => ({
    saved: new Map(),
    keys: new Set<string>(),
  }));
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
  for (const start of wanted) keys.add(start);
  const save = (): void => {
    const taints = withoutSecrets(paths.flatMap((path) => job.files.taintsAt(path)));
    if (taints.length > 0 && canSaveCache(job)) caches.set(key, join(caches.get(key) ?? UNKNOWN, unknown(taints)));
  };
  for (const [saved, value] of action.endsWith('/save') ? [] : caches)
    if (wanted.some((start) => keysMeet(saved, start))) for (const path of paths) job.files.append(path, value);
  if (action.endsWith('/save')) save();
  else if (!action.endsWith('/restore')) job.atEnd.push(save);
}
