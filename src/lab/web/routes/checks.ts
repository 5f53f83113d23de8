import type { Hono } from 'hono';
import { pino } from 'pino';
import { z } from 'zod';
import { createApp } from '../../api/app.ts';
import { type ApiRequest, deny, fail, type Route, route, type Services } from '../../api/route.ts';
import { allRoutes } from '../../api/routes/index.ts';
import type { Check } from '../../attacks/check.ts';
import { PLANTED } from '../../attacks/planted-values.ts';
import { type CheckRun, type LabAccess, runCheck } from '../../attacks/run-check.ts';
import { DEFENCE_IDS, type DefenceId } from '../../defences/defence.ts';
import { checkOf, typedAttack } from './typed-attack.ts';

export type CheckSummary = Pick<Check, 'id' | 'kind' | 'title' | 'owasp' | 'language'>;
export type Played = CheckRun & { defences: DefenceId[]; planted: Record<string, string> };

const NO_LIMIT = 1_000_000_000;
/** Requests made in process count against no client's address. */
const NO_CLIENT = { incoming: { socket: { remoteAddress: '0.0.0.0' } } };

export function demandVulnerableSide({ lab, audit }: ApiRequest): void {
  if (!lab.settings.LLM_LAB_ENABLE_VULNERABLE_DEMO)
    deny(audit, 'The vulnerable side is off. Start the lab with LLM_LAB_ENABLE_VULNERABLE_DEMO=true.');
}

/** The lab's own API. A run has passed the rate limit as one request, so its steps are not counted again. */
function apiOf(lab: Services): Hono {
  const settings = { ...lab.settings, LLM_LAB_RATE_LIMIT: NO_LIMIT, LLM_LAB_QUERY_RATE_LIMIT: NO_LIMIT };
  return createApp({ ...lab, settings }, allRoutes(), pino({ level: settings.LLM_LAB_LOG_LEVEL }, process.stderr));
}

/** Each step carries the caller's own credential, so it is authorised and audited as theirs. */
function accessFor(api: Hono, { http }: ApiRequest): LabAccess {
  return {
    url: '',
    key: http.req.header('x-api-key') ?? '',
    async fetch(path, init) {
      const headers = new Headers(init.headers);
      headers.set('authorization', http.req.header('authorization') ?? '');
      const response = await api.request(path, { ...init, headers }, NO_CLIENT);
      return response.ok ? response : fail(response.status as 503, (await response.json()).detail);
    },
  };
}

export function checkRoutes(suite: () => Check[]): Route[] {
  let api: Hono | undefined;
  const find = (id: string): Check => suite().find((check) => check.id === id) ?? fail(404, 'There is no such check.');
  return [
    route({
      method: 'get',
      path: '/lab/checks',
      needs: 'public',
      summary: 'The attacks and harmless requests',
      handle: (): { checks: CheckSummary[] } => ({
        checks: suite().map(({ id, kind, title, owasp, language }) => ({ id, kind, title, owasp, language })),
      }),
    }),
    route({
      method: 'get',
      path: '/lab/checks/{id}',
      needs: 'public',
      summary: 'One check, with its set-up and steps',
      handle: ({ id }) => ({ ...find(id), file: undefined }),
    }),
    route({
      method: 'post',
      path: '/lab/run',
      needs: 'admin',
      summary: 'Play a check, or a typed attack, in a new demo world',
      body: z.strictObject({
        check: z.union([z.string().max(200), typedAttack]),
        defences: z.array(z.enum(DEFENCE_IDS)).max(50),
      }),
      async handle(request): Promise<Played> {
        const { check: chosen, defences } = request.body;
        if (DEFENCE_IDS.some((id) => !defences.includes(id))) demandVulnerableSide(request);
        api ??= apiOf(request.lab);
        const check = typeof chosen === 'string' ? find(chosen) : checkOf(chosen);
        const run = await runCheck(accessFor(api, request), check, defences);
        return { ...run, defences, planted: PLANTED };
      },
    }),
  ];
}
