import { resolve } from 'node:path';
import { sha256 } from '../../runtime/decision/digest.ts';
import { readJsonFile } from '../../runtime/files/file-storage.ts';
import type { ModelOptions } from '../policy/model.ts';
import type { Places } from '../state/places.ts';
import { type CachedPolicy, ownFile, stampOf } from './stamps.ts';

function readCache(path: string, tool: string | undefined): { cached?: CachedPolicy; isGood: boolean } {
  try {
    const cached = readJsonFile(path) as CachedPolicy;
    const isGood =
      cached.version === 1 &&
      cached.policy.version === 1 &&
      (tool === undefined || cached.tools.includes(tool)) &&
      ownFile() in cached.stamps &&
      Object.entries(cached.stamps).every(([file, stamp]) => stampOf(file) === stamp);
    return { cached: cached.tools.every((name) => typeof name === 'string') ? cached : undefined, isGood };
  } catch {
    // It is only a cache: one that is missing or damaged is made again.
    return { isGood: false };
  }
}

/** The hook is a new process for every call, so it loads the model, the labels and the analysis only on a miss. */
export async function policyFor(places: Places, options: ModelOptions, tool?: string): Promise<CachedPolicy> {
  const key = sha256(JSON.stringify([options.model && resolve(options.model), options.session])).slice(0, 16);
  const path = places.file(`policy-${key}.json`);
  const { cached, isGood } = readCache(path, tool);
  if (cached && isGood) return cached;
  const { makePolicy } = await import('./make-policy.ts');
  const tools = [...(cached?.tools ?? []), ...(tool === undefined ? [] : [tool])];
  return makePolicy(places, options, tools, path);
}
