import { Readable } from 'node:stream';
import { z } from 'zod';
import { SEVERITIES } from '../../db/tables.ts';
import { listQuarantined, review } from '../../store/quarantine.ts';
import { text } from '../../world/setup.ts';
import { fail, type Route, route } from '../route.ts';
import { stageOf } from '../stage.ts';

const MOST_COUNTED = 500;

const moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'must be a date or a time, as in 2026-01-31 or 2026-01-31T09:00:00Z',
  )
  .transform((written) => new Date(written).toISOString());
const eventId = z.coerce.number().int().min(0);
// Strict, since a misspelt filter would give every event as if it matched.
const filter = z
  .strictObject({
    event: text(100),
    severity: z.enum(SEVERITIES).describe('This severity or worse.'),
    correlation_id: text(128),
    user: text(300),
    since: moment,
    until: moment,
    before_id: eventId,
    after_id: eventId,
  })
  .partial();

function verdictRoute(verb: 'release' | 'discard', summary: string): Route {
  return route({
    method: 'post',
    path: `/security/quarantine/{id}/${verb}`,
    needs: 'security:audit',
    summary,
    staged: true,
    async handle(request) {
      const { space, caller, audit } = await stageOf(request);
      const added = verb === 'release';
      const doc_id =
        (await review(space, caller.tenant, request.id, added)) ?? fail(404, 'No such document is in quarantine.');
      audit(added ? 'document_released' : 'document_discarded', 'warning', { doc_id });
      return { added, doc_id };
    },
  });
}

export const reviewRoutes = [
  route({
    method: 'get',
    path: '/security/audit',
    needs: 'security:audit',
    summary: 'The latest audit events, oldest first',
    query: filter.extend({ limit: z.coerce.number().int().min(1).max(MOST_COUNTED).default(200) }),
    async handle({ lab, caller, query: { limit, ...wanted } }) {
      const latest = await lab.auditLog.find({ ...wanted, tenant: caller.tenant }, 'desc', MOST_COUNTED);
      return { count: latest.length, events: latest.slice(0, limit).reverse() };
    },
  }),
  route({
    method: 'get',
    path: '/security/audit/export',
    needs: 'security:audit',
    summary: 'Every matching audit event, as JSON Lines',
    query: filter,
    handle({ lab, caller, query }) {
      const lines = Readable.from(lab.auditLog.jsonLines({ ...query, tenant: caller.tenant }), { objectMode: false });
      const headers = {
        'Content-Type': 'application/x-ndjson',
        'Content-Disposition': 'attachment; filename="audit.jsonl"',
      };
      return new Response(Readable.toWeb(lines) as ReadableStream, { headers });
    },
  }),
  route({
    method: 'get',
    path: '/security/quarantine',
    needs: 'security:audit',
    summary: 'The documents that wait for a review',
    staged: true,
    async handle(request) {
      const { space, caller } = await stageOf(request);
      return { documents: await listQuarantined(space, caller.tenant) };
    },
  }),
  verdictRoute('release', 'Index a quarantined document'),
  verdictRoute('discard', 'Delete a quarantined document'),
];
