import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { ControlIndex } from '../../core/analysis/controls.ts';
import { usageError } from '../../core/errors.ts';
import { isPublicEntry } from '../../core/model/allowlist.ts';
import { entryTarget } from '../../core/model/destinations.ts';
import { visible } from '../../runtime/decision/arguments.ts';
import type { Decision } from '../../runtime/decision/types.ts';
import type { TextFilter } from '../../wire/types.ts';
import { type GuardedModel, loadModel, type ModelOptions } from '../policy/model.ts';
import { Protection } from '../policy/protection.ts';
import { type PlaceOptions, Places } from '../state/places.ts';
import { CodingTools } from './coding.ts';
import { Recorder } from './recorder.ts';
import { openStore } from './store/open.ts';
import type { Store } from './store/store.ts';
import { Policies } from './tools.ts';
import { Upstream } from './upstream.ts';

export interface ProxyOptions extends PlaceOptions, ModelOptions {
  upstream: string;
  databaseUrl?: string;
  auditOnly?: boolean;
  record?: string;
  trustNewPrompts?: boolean;
}

/** What all requests share. */
export interface Context {
  places: Places;
  guarded: GuardedModel;
  policies: Policies;
  protection: Protection;
  codingTools: CodingTools;
  store: Store;
  upstream: Upstream;
  metrics: ReturnType<typeof createMetrics>;
  auditOnly: boolean;
  isMediated: boolean;
  /** No prompt is a summary that was made without the proxy. */
  trustsNewPrompts: boolean;
  hasBudgets: boolean;
  recorder?: Recorder;
  /** Set where the threat model has an `escape` control. */
  newFilter?: () => TextFilter;
  /** Opens the approval routes. */
  token?: string;
  onHeld(tool: string | undefined, decision: Decision): void;
}

export const log = (line: string): void => void process.stderr.write(`edgecut proxy: ${visible(line)}\n`);

function createMetrics() {
  const registry = new Registry();
  const about = (name: string, help: string) => ({ name: `edgecut_proxy_${name}`, help, registers: [registry] });
  return {
    registry,
    requests: new Counter({
      ...about('requests_total', 'Requests, by API and status.'),
      labelNames: ['api', 'status'],
    }),
    decisions: new Counter({ ...about('decisions_total', 'Verdicts on tool calls.'), labelNames: ['action', 'rule'] }),
    refusals: new Counter(about('refusals_total', 'Requests and replies that were not understood.')),
    open: new Gauge(about('open_requests', 'Requests that are not yet answered in full.')),
    seconds: new Histogram({
      ...about('request_seconds', 'Time to the last byte.'),
      buckets: [0.1, 1, 5, 20, 60, 300],
    }),
  };
}

/** Links stay only where every escaped sink of the session allows their host. */
async function sanitiserOf({ model, session }: GuardedModel): Promise<Context['newFilter']> {
  const controls = new ControlIndex(model);
  const sinks = (model.sessions[session]?.output ?? Object.keys(model.sinks))
    .map((id) => ({ kind: model.sinks[id]?.kind, on: controls.on(id, session) }))
    .filter(({ on }) => on.some(({ kind }) => kind === 'escape'));
  if (sinks.length === 0) return undefined;
  const allowHosts = sinks
    .map(({ on }) => on.flatMap(({ allow = [] }) => allow.filter((entry) => !isPublicEntry(entry)).map(entryTarget)))
    .reduce((all, hosts) => all.filter((host) => hosts.includes(host)))
    .filter((host) => !/[@/]/.test(host));
  const options = { allowHosts, format: sinks.some(({ kind }) => kind === 'html') ? 'html' : 'markdown' } as const;
  const { createSanitizer } = await import('../../guards/output/sanitize.ts');
  // A bad entry is then an error at the start.
  createSanitizer(options);
  return () => createSanitizer(options);
}

export async function createContext(options: ProxyOptions, token?: string): Promise<Context> {
  const upstream = new Upstream(options.upstream);
  const places = new Places(options, '.');
  const guarded = await loadModel('proxy', places.project, options);
  const { mediated = false, budgets = {} } = guarded.model.runtime ?? {};
  if (options.trustNewPrompts && !mediated)
    throw usageError('--trust-new-prompts needs `runtime: { mediated: true }` in the threat model.');
  const auditOnly = options.auditOnly === true;
  const recorder = options.record === undefined ? undefined : await Recorder.open(options.record, guarded);
  return {
    places,
    guarded,
    upstream,
    token,
    recorder,
    auditOnly,
    policies: new Policies(guarded),
    protection: new Protection(places, guarded.files),
    codingTools: new CodingTools(places, guarded),
    metrics: createMetrics(),
    isMediated: mediated,
    trustsNewPrompts: options.trustNewPrompts === true,
    hasBudgets: Object.keys(budgets).length > 0,
    newFilter: auditOnly ? undefined : await sanitiserOf(guarded),
    store: await openStore(places, options.databaseUrl),
    onHeld(tool, { rule, approval }) {
      const how = approval ? ` To see it and allow it: ${places.command('proxy', 'approve', approval.id)}` : '';
      log(`Held a call to ${tool ?? 'a tool that was not offered'} (${rule}).${how}`);
      if (tool && (rule === 'guessed-label' || rule === 'unknown-tool'))
        log(`If ${tool} needs no approval, say what it reads and does under \`tools\` in edgecut.yaml.`);
    },
  };
}
