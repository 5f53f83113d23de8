import { cpSync } from 'node:fs';

/** The attack suite reads whatever files lie in the folder beside its code, so a new one needs no list. */
export default async function copyChecks(): Promise<string[]> {
  cpSync('src/lab/attacks/checks', 'dist/checks', { recursive: true });
  return [];
}
