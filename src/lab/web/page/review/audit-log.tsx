import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Severity } from '../../../db/tables.ts';
import type { StoredEvent } from '../../../store/audit.ts';
import { get, send } from '../api.ts';
import { useAction, useLoaded } from '../hooks.ts';
import { numberOf, t, timeOf, type Words } from '../language.ts';
import { Failure, Field, fieldsOf, Heading, Result, Table, Tag, type Tone } from '../parts.tsx';
import { revealed } from '../quoted.tsx';

const PAGE_SIZE = 25;
const SEVERITIES: Record<Severity, [Tone, ...Words]> = {
  info: ['plain', 'info', 'info'],
  warning: ['warn', 'warning', 'alerte'],
  high: ['bad', 'high', 'élevée'],
  critical: ['bad', 'critical', 'critique'],
};

type Filter = Record<string, string>;

function filterOf(event: Event): Filter {
  const entered = Object.entries(fieldsOf(event)).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()] as const] : [],
  );
  // The fields are in local time.
  return Object.fromEntries(
    entered.map(([name, value]) => [name, /since|until/.test(name) ? new Date(value).toISOString() : value]),
  );
}

async function download(filter: Filter): Promise<undefined> {
  const response = await send('GET', `/security/audit/export?${new URLSearchParams(filter)}`);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: 'audit.jsonl' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function written(value: unknown): string {
  if (typeof value === 'number') return numberOf(value);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function rowOf({ timestamp, event, severity, correlation_id, details }: StoredEvent): VNode[] {
  const { user = '–', tenant: _, world: __, ...rest } = details;
  const [tone, ...name] = SEVERITIES[severity];
  return [
    <time dateTime={timestamp}>{timeOf(timestamp)}</time>,
    <Tag tone={tone}>{t(...name)}</Tag>,
    <code class="whole">{event}</code>,
    <span class="whole">{String(user)}</span>,
    <p class="details">
      {Object.entries({ ...rest, request: correlation_id }).map(([key, value]) => (
        <span key={key}>
          <span class="soft">{key}</span> {revealed(written(value))}
        </span>
      ))}
    </p>,
  ];
}

export function AuditLog(): VNode {
  const [filter, setFilter] = useState<Filter>({ severity: 'warning' });
  /** The oldest event of each page that has been passed. */
  const [passed, setPassed] = useState<number[]>([]);
  const exporting = useAction();
  const page = useLoaded(() => {
    const query = new URLSearchParams({ ...filter, limit: String(PAGE_SIZE) });
    if (passed.length > 0) query.set('before_id', String(passed.at(-1)));
    return get<{ count: number; events: StoredEvent[] }>(`/security/audit?${query}`);
  }, [filter, passed]);
  const { count = 0, events = [] } = page.value ?? {};

  function apply(event: SubmitEvent): void {
    const entered = filterOf(event);
    setFilter(entered);
    setPassed([]);
    page.reload();
    if (event.submitter?.id === 'export') exporting.run(() => download(entered));
  }

  return (
    <div class="stack">
      <Heading title={t('Audit log', 'Journal d’audit')}>
        {t(
          'Logins, scans and tool decisions, newest first. Secrets are redacted.',
          'Connexions, analyses et décisions sur les outils, de la plus récente à la plus ancienne. Les secrets sont masqués.',
        )}
      </Heading>
      <form class="card filters" onSubmit={apply}>
        <Field label={t('Severity, at least', 'Gravité minimale')}>
          <select name="severity">
            {Object.entries(SEVERITIES).map(([id, [, ...name]]) => (
              <option key={id} value={id} selected={id === 'warning' || undefined}>
                {t(...name)}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t('Event', 'Événement')}>
          <input name="event" list="events" maxLength={100} />
        </Field>
        <datalist id="events">
          {[...new Set(events.map(({ event }) => event))].map((event) => (
            <option key={event} value={event} />
          ))}
        </datalist>
        <Field label={t('User', 'Utilisateur')}>
          <input name="user" maxLength={300} />
        </Field>
        <Field label={t('Request', 'Requête')}>
          <input name="correlation_id" maxLength={128} />
        </Field>
        <Field label={t('From', 'Du')}>
          <input name="since" type="datetime-local" max="9999-01-01T00:00" />
        </Field>
        <Field label={t('To', 'Au')}>
          <input name="until" type="datetime-local" max="9999-01-01T00:00" />
        </Field>
        <div class="actions">
          <button type="submit" class="primary">
            {t('Filter', 'Filtrer')}
          </button>
          <button type="submit" id="export">
            {t('Export as JSON Lines', 'Exporter en JSON Lines')}
          </button>
        </div>
      </form>
      <Result of={exporting} />
      <Failure {...page} />
      {page.value && count === 0 && <p class="empty">{t('No event matches.', 'Aucun événement ne correspond.')}</p>}
      {count > 0 && (
        <div class="card stack" aria-busy={page.busy}>
          <Table
            columns={[
              t('Time', 'Heure'),
              t('Severity', 'Gravité'),
              t('Event', 'Événement'),
              t('User', 'Utilisateur'),
              t('Details', 'Détails'),
            ]}
            rows={events.toReversed().map(rowOf)}
          />
          <div class="actions">
            <button type="button" disabled={passed.length === 0} onClick={() => setPassed(passed.slice(0, -1))}>
              {t('Newer', 'Plus récents')}
            </button>
            <button
              type="button"
              disabled={count <= PAGE_SIZE}
              onClick={() => page.busy || setPassed([...passed, events[0]?.id ?? 0])}
            >
              {t('Older', 'Plus anciens')}
            </button>
          </div>
        </div>
      )}
    </div>
  );
}
