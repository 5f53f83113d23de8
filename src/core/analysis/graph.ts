import { type OpenField, openFields } from '../model/closed-schema.ts';
import { storeEffects } from '../model/effects.ts';
import type { Model, Session } from '../model/schema.ts';
import type { Effect, Section } from '../model/vocabulary.ts';
import { ControlIndex } from './controls.ts';

export interface FlowNode {
  index: number;
  id: string;
  section: Section;
  /** Where its content always goes. */
  next: FlowNode[];
  /** On a session: the writing sides of its tools. Controls decide whether content goes there. */
  writers?: FlowNode[];
}

export interface SessionNode extends FlowNode {
  session: Session;
}

export const readsOf = (reads: string[] | 'unknown' | undefined): readonly string[] =>
  Array.isArray(reads) ? reads : [];

/**
 * The routes along which text and data can move, whatever the controls say. A tool keeps no state, so its reading side
 * and its writing side are two nodes, and sessions that share it are not joined.
 */
export class Graph {
  readonly model: Model;
  readonly controls: ControlIndex;
  readonly nodes: FlowNode[] = [];
  readonly sessions: SessionNode[] = [];
  /** For each handoff, where it admits free text. */
  readonly openFields = new Map<string, OpenField[]>();
  /** For each tool that writes, the effects that its stores bring. */
  readonly writeEffects = new Map<string, readonly Effect[]>();
  readonly #byId = new Map<string, FlowNode>();

  constructor(model: Model) {
    this.model = model;
    this.controls = new ControlIndex(model);
    for (const section of ['sources', 'secrets', 'stores', 'supplies', 'tools', 'handoffs', 'sessions'] as const) {
      for (const id in model[section]) this.#byId.set(id, this.#addNode(id, section));
    }
    for (const [id, { schema, output }] of Object.entries(model.handoffs)) {
      this.openFields.set(id, openFields(schema));
      this.#linkOutput(this.node(id), output);
    }
    const writingSides = this.#linkTools();
    for (const id in model.sessions) this.#linkSession(id, writingSides);
  }

  node(id: string): FlowNode {
    const node = this.#byId.get(id);
    if (!node) throw new Error(`The threat model refers to \`${id}\`, which it does not declare.`);
    return node;
  }

  isClosedHandoff(id: string): boolean {
    return this.openFields.get(id)?.length === 0;
  }

  /** The steps from an element to a session that takes it in, directly or through a tool. Undefined if none does. */
  routeToSession({ id, next }: FlowNode): string[] | undefined {
    for (const reader of next) {
      if (reader.section === 'sessions') return [id, reader.id];
      const [holder] = reader.section === 'tools' ? reader.next : [];
      if (holder) return [id, reader.id, holder.id];
    }
    return undefined;
  }

  #addNode(id: string, section: Section): FlowNode {
    const node: FlowNode = { index: this.nodes.length, id, section, next: [], writers: undefined };
    this.nodes.push(node);
    return node;
  }

  #linkOutput(from: FlowNode, output: readonly string[] = []): void {
    for (const id of output) if (!Object.hasOwn(this.model.sinks, id)) from.next.push(this.node(id));
  }

  #linkTools(): Map<string, FlowNode> {
    const writingSides = new Map<string, FlowNode>();
    for (const [id, { reads, supply, writes }] of Object.entries(this.model.tools)) {
      const readingSide = this.node(id);
      for (const read of readsOf(reads)) this.node(read).next.push(readingSide);
      if (supply !== undefined) this.node(supply).next.push(readingSide);
      if (!writes?.length) continue;
      const writingSide = this.#addNode(id, 'tools');
      this.#linkOutput(writingSide, writes);
      writingSides.set(id, writingSide);
      this.writeEffects.set(id, [...new Set(writes.flatMap((store) => storeEffects(this.model.stores[store] ?? {})))]);
    }
    return writingSides;
  }

  #linkSession(id: string, writingSides: Map<string, FlowNode>): void {
    const session = this.model.sessions[id] as Session;
    const node: SessionNode = Object.assign(this.node(id), { session });
    this.sessions.push(node);
    for (const inputs of [session.context, session.uses, session.tools]) {
      for (const input of inputs ?? []) this.node(input).next.push(node);
    }
    for (const tool of session.tools ?? []) {
      const writingSide = writingSides.get(tool);
      if (!writingSide) continue;
      node.writers ??= [];
      node.writers.push(writingSide);
    }
    this.#linkOutput(node, session.output);
    for (const delegate of session.delegates ?? []) {
      node.next.push(this.node(delegate));
      this.node(delegate).next.push(node);
    }
  }
}
