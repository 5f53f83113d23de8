import type { IndexedControl } from '../core/analysis/controls.ts';
import { Flow } from '../core/analysis/flow.ts';
import { Graph, readsOf, type SessionNode } from '../core/analysis/graph.ts';
import { Outlets } from '../core/analysis/outlets.ts';
import { InputError } from '../core/errors.ts';
import { isPublicEntry } from '../core/model/allowlist.ts';
import { entryTarget } from '../core/model/destinations.ts';
import type { Model, Tool } from '../core/model/schema.ts';
import { isOutsider } from '../core/model/vocabulary.ts';
import { didYouMean } from '../core/spelling.ts';
import {
  type Labels,
  mergeLabels,
  type Policy,
  relabel,
  type StorePolicy,
  type ToolPolicy,
} from './decision/policy.ts';

const WORST_FORM = { supervised: true, possible: true };
const DEFAULT_APPROVAL_MINUTES = 24 * 60;

// A tool's effects come from the checker's own code, under two readings of allowlists. What the first has is all that a
// call can do, and what the second keeps is what no choice of destination can prevent.
class NoAllowlists extends Flow {
  override controlsOn(element: string, session: string): readonly IndexedControl[] {
    return super.controlsOn(element, session).filter(({ kind }) => kind !== 'allowlist');
  }
}

class EmptyAllowlists extends Flow {
  override controlsOn(element: string, session: string): readonly IndexedControl[] {
    return [...super.controlsOn(element, session), { id: '', kind: 'allowlist', on: [element], allow: [] }];
  }
}

const recordOf = <T>(ids: Iterable<string>, value: (id: string) => T): Record<string, T> =>
  Object.fromEntries(Array.from(ids, (id) => [id, value(id)]));

/** Turns a checked model into the policies of its sessions. */
export class PolicyCompiler {
  readonly #model: Model;
  readonly #graph: Graph;
  readonly #flow: Flow;
  readonly #confined: Flow;
  readonly #policies = new Map<string, Policy>();
  readonly #controlSettings: Set<string | undefined>;
  /** For each store, the sessions and handoffs whose output goes there. */
  readonly #fillers = new Map<string, Labels>();

  constructor(model: Model) {
    this.#model = model;
    this.#graph = new Graph(model);
    this.#flow = new NoAllowlists(this.#graph, WORST_FORM);
    this.#confined = new EmptyAllowlists(this.#graph, WORST_FORM);
    this.#controlSettings = new Set(
      this.#graph.controls.all.map(({ kind, config }) => (kind === 'filter' ? '' : config)),
    );
    for (const [id, { output = [] }] of [...Object.entries(model.sessions), ...Object.entries(model.handoffs)]) {
      for (const store of output) this.#fillers.set(store, mergeLabels(this.#fillers.get(store), this.#labelsOf(id)));
    }
  }

  policyOf(session: string): Policy {
    const { sessions } = this.#model;
    if (!Object.hasOwn(sessions, session)) {
      const message = `The threat model has no session \`${session}\`.${didYouMean(String(session), Object.keys(sessions))}`;
      throw new InputError({ code: 'ERR_USAGE', message });
    }
    const policy = this.#policies.get(session) ?? this.#compile(this.#graph.node(session) as SessionNode);
    this.#policies.set(session, policy);
    return policy;
  }

  #compile(node: SessionNode): Policy {
    const { context = [], uses = [], delegates = [], tools: held = [] } = node.session;
    const { runtime } = this.#model;
    const effectsUnder = (flow: Flow): Map<string, readonly ToolPolicy['effects'][number][]> =>
      new Map(new Outlets(flow).all(node).map(({ id, effects }) => [id, effects]));
    const [effects, unconfinable] = [effectsUnder(this.#flow), effectsUnder(this.#confined)];
    const tools = recordOf(held, (id) =>
      this.#tool(id, node.id, [...new Set(effects.get(id))], unconfinable.get(id)?.includes('send') ?? false),
    );
    const contextStores = context.filter((id) => this.#isStore(id));
    const stores = Object.values(tools).flatMap((tool) => [...tool.readsStores, ...tool.writesStores]);
    const callers = this.#graph.sessions.filter(({ session }) => session.delegates?.includes(node.id));
    const withheld = Object.keys(this.#model.tools).filter((id) => !Object.hasOwn(tools, id));
    return {
      version: 1,
      session: node.id,
      start: this.#labelsOfAll([...context, ...uses]),
      callers: this.#labelsOfAll(callers.map(({ id }) => id)),
      contextStores,
      delegates: recordOf(delegates, (id) => this.#labelsOf(id)),
      tools,
      withheld: recordOf(withheld, () => true as const),
      stores: recordOf(new Set([...contextStores, ...stores]), (id) => this.#store(id)),
      budgets: runtime?.budgets ?? {},
      approvalMinutes: runtime?.approvalMinutes ?? DEFAULT_APPROVAL_MINUTES,
    };
  }

  #tool(id: string, session: string, effects: ToolPolicy['effects'], sendsAnyway: boolean): ToolPolicy {
    const { reads, writes = [], supply, destinations = [] } = this.#model.tools[id] as Tool;
    // A control whose setting an attacker can write grants nothing. One that forbids is enforced here, and still holds.
    const declared = this.#graph.controls.on(id, session);
    const holding = this.#confined.controlsOn(id, session);
    const approvals = declared.filter(({ kind }) => kind === 'approval').map(({ when = 'always' }) => when);
    const writesStores = holding.some(({ kind }) => kind === 'sandbox' || kind === 'fixed-arguments') ? [] : writes;
    const setting = writesStores.find((store) => this.#controlSettings.has(store));
    const inputs = this.#labelsOfAll([...readsOf(reads), ...(supply === undefined ? [] : [supply])]);
    const unknown = `whatever ${id} reads`;
    return {
      effects,
      ...(setting !== undefined && { hazard: `It writes ${setting}, which holds the setting of a control.` }),
      ...(sendsAnyway && {
        hazard: 'Outsiders can get its data through a store that it writes, or through its supply.',
      }),
      destinations,
      allow: holding.flatMap(({ allow = [] }) =>
        allow.map((entry) => ({ to: entryTarget(entry), open: isPublicEntry(entry) })),
      ),
      ...(approvals.length > 0 && { approval: approvals.includes('always') ? 'always' : 'steered' }),
      locked: declared.some(({ kind }) => kind === 'lock'),
      brings:
        reads === 'unknown'
          ? { untrusted: unknown, private: unknown }
          : relabel(inputs, (cause) => `${cause}, through ${id}`),
      readsStores: readsOf(reads).filter((read) => this.#isStore(read)),
      writesStores,
    };
  }

  #store(id: string): StorePolicy {
    const { writers, private: isPrivate } = this.#model.stores[id] ?? {};
    const itself = { ...(isOutsider(writers) && { untrusted: id }), ...(isPrivate && { private: id }) };
    const filled = relabel(this.#fillers.get(id) ?? {}, (cause) => `${cause}, through ${id}`);
    return { worst: this.#labelsOf(id), unseen: mergeLabels(itself, filled) };
  }

  #isStore(id: string): boolean {
    return Object.hasOwn(this.#model.stores, id);
  }

  /** Stores are left out, because their labels can change while a guard runs. */
  #labelsOfAll(ids: readonly string[]): Labels {
    return ids.reduce<Labels>((all, id) => (this.#isStore(id) ? all : mergeLabels(all, this.#labelsOf(id))), {});
  }

  #labelsOf(id: string): Labels {
    const node = this.#graph.node(id);
    const cause = ([origin]: string[]): string | undefined =>
      !origin || origin === id ? origin : `${origin}, through ${id}`;
    return mergeLabels({
      untrusted: cause(this.#flow.taint.origins(node)),
      private: cause(this.#flow.data.origins(node)),
    });
  }
}
