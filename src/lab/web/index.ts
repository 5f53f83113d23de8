import type { Route } from '../api/route.ts';
import type { Check } from '../attacks/check.ts';
import { loadChecks } from '../attacks/load.ts';
import { checkRoutes } from './routes/checks.ts';
import { fileRoutes } from './routes/files.ts';
import { scoreboardRoutes } from './routes/scoreboard.ts';

/** The web interface, on the checks in these files and folders or else on the built-in suite. */
export function webRoutes(checkPaths: string[] = []): Route[] {
  // A teacher's own files are read now, so that a mistake in one stops the start.
  let checks: Check[] | undefined = checkPaths.length > 0 ? loadChecks(checkPaths) : undefined;
  const suite = (): Check[] => (checks ??= loadChecks());
  return [...fileRoutes, ...checkRoutes(suite), ...scoreboardRoutes(suite)];
}
