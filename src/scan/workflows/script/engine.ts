import type { Follow, Followed, Script } from './script.ts';
/** Thrown at the first script that needs the taint engine, since loading it takes time and cannot be waited for here. */
export class EngineNeeded extends Error {}

let engine: Follow | undefined;

export const hasEngine = (): boolean => engine !== undefined;

export async function loadEngine(): Promise<void> {
  engine ??= await (await import('./follow.ts')).startEngine();
}

export function follow(script: Script): Followed {
  if (!engine) throw new EngineNeeded();
  return engine(script);
}
