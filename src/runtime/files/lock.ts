import { closeSync, mkdirSync, openSync, rmSync, statSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';

// The work under a lock is synchronous and takes milliseconds, so an older lock belongs to a killed process.
const STALE_MS = 5_000;
const GIVE_UP_MS = 20_000;

export const hasCode = (error: unknown, code: string): boolean => (error as NodeJS.ErrnoException)?.code === code;

function tryCreate(path: string): boolean {
  try {
    closeSync(openSync(path, 'wx', 0o600));
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    if (!hasCode(error, 'ENOENT')) throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return false;
  }
}

// `rmSync` would load a module and look at the file twice, on every guarded call.
function release(lock: string): void {
  try {
    unlinkSync(lock);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}

function isStale(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

/** Takes a second lock to break the first, or two waiters could each remove the lock that the other just took. */
function breakIfStale(lock: string): void {
  if (!isStale(lock)) return;
  const breaker = `${lock}.break`;
  if (tryCreate(breaker)) {
    if (isStale(lock)) rmSync(lock, { force: true });
    rmSync(breaker, { force: true });
  } else if (isStale(breaker)) rmSync(breaker, { force: true });
}

/** Runs synchronous work on a file while no other process does. It creates the file's folder. */
export async function withFileLock<T>(path: string, work: () => T): Promise<T> {
  const lock = `${path}.lock`;
  const deadline = Date.now() + GIVE_UP_MS;
  while (!tryCreate(lock)) {
    if (Date.now() > deadline) throw new Error(`${lock} is still held by another process.`);
    breakIfStale(lock);
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * 4));
  }
  try {
    return work();
  } finally {
    release(lock);
  }
}
