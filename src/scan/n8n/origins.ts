import { appendTo } from '../../core/collections.ts';
import type { Source, Store } from '../../core/model/schema.ts';
import { withTraits } from '../../knowledge/tools/index.ts';
import type { Facts } from '../facts.ts';
import { fillsVectorStore, isClassifier, isSession, isVectorStore } from './apps.ts';
import { behaviourOf, NO_CONTROL } from './behaviour.ts';
import { isConstant, usesOf, usesOfValue } from './expressions.ts';
import { triggersOf, upstreamOf } from './flow.ts';
import { outputSchemaOf } from './output-schema.ts';
import { callersOf, isTrigger, triggerSource } from './triggers.ts';
import { idPart, type Node, predecessors, reachable, textOf } from './workflow.ts';

const INDEX_KEY = /index|collection|table|memoryKey/i;

function stepSource(node: Node): Source | undefined {
  const { labels } = withTraits(node.name, behaviourOf(node, NO_CONTROL).traits);
  const trust = labels.untrusted === 'unknown' ? 'unknown' : labels.untrusted ? 'untrusted' : 'internal';
  // An unknown step is not also taken for private, or each one would be a certain leak.
  if (labels.private === true) return { trust, private: true };
  return trust === 'internal' ? undefined : { trust };
}

/** Vector store nodes that name one index share it, within a workflow and across them. */
function indexId(node: Node): string {
  const [, index] = Object.entries(node.parameters).find(([key, value]) => INDEX_KEY.test(key) && textOf(value)) ?? [];
  const name = textOf(index);
  const product = node.app.replace(/Insert$|Load$/, '');
  return /^[\w .-]{1,40}$/.test(name) ? `n8n/${product}/${idPart(name)}` : `${idPart(node.workflow.file)}/${product}`;
}

/** Adds what models read: triggers, earlier steps, vector stores and memories. */
export class Origins {
  readonly #facts: Facts;
  readonly #calledEntries: ReadonlySet<Node>;
  readonly #fillers = new Map<string, Node[]>();
  readonly #memoryUsers = new Map<Node, number>();

  constructor(facts: Facts, nodes: readonly Node[], calledEntries: ReadonlySet<Node>) {
    this.#facts = facts;
    this.#calledEntries = calledEntries;
    for (const node of nodes.filter(({ disabled }) => !disabled)) {
      if (fillsVectorStore(node)) appendTo(this.#fillers, indexId(node), node);
      for (const memory of isSession(node) ? (node.parts.get('ai_memory') ?? []) : [])
        this.#memoryUsers.set(memory, (this.#memoryUsers.get(memory) ?? 0) + 1);
    }
  }

  #sourceOf(node: Node): Source | undefined {
    if (node.disabled || this.#calledEntries.has(node)) return undefined;
    if (isTrigger(node)) return triggerSource(node);
    return isSession(node) ? undefined : stepSource(node);
  }

  /** The ids of what a node's output brings to an LLM that reads it. */
  of(node: Node): string[] {
    if (isClassifier(node) || node.disabled || fillsVectorStore(node)) return [];
    if (isSession(node) && !isTrigger(node)) return [outputSchemaOf(node) ? `${node.id}/output/answer` : node.id];
    if (isVectorStore(node)) return [this.vectorStore(node)];
    const source = this.#sourceOf(node);
    if (!source) return [];
    const id = `${node.id}/${isTrigger(node) ? 'input' : 'result'}`;
    const advice =
      source.trust === 'unknown'
        ? `${node.app.startsWith('executeWorkflow') ? 'Export the workflow at its other end into this folder. ' : ''}If only staff write it, set \`trust: internal\` for \`${id}\` in edgecut.yaml.`
        : undefined;
    return [this.#facts.add('sources', id, source, { name: node.name, span: node.span(), advice })];
  }

  /** An index is private, and is written by whoever writes what the exports load into it. */
  vectorStore(node: Node): string {
    const id = indexId(node);
    if (this.#facts.elements.has(id)) return id;
    const loaded = (this.#fillers.get(id) ?? []).flatMap((filler) => [...reachable([filler], predecessors)]);
    const sources = loaded.flatMap((each) => this.#sourceOf(each) ?? []).filter(({ trust }) => trust === 'untrusted');
    const writers = sources.every((source) => source.writers === 'customer') ? 'customer' : 'anyone';
    const store: Store = sources.length > 0 ? { private: true, writers } : { private: true };
    return this.#facts.add('stores', id, store, { name: node.name, span: node.span() });
  }

  /** A memory that one agent keeps for each conversation adds no flow. One with a fixed key or several users does. */
  memory(memory: Node, session: Node): string[] {
    const { sessionIdType, sessionKey, sessionId } = memory.parameters;
    const key = sessionKey ?? sessionId;
    const hasOwnKey = sessionIdType === 'customKey' || memory.version < 1.2;
    const isFixed =
      hasOwnKey &&
      textOf(key) !== '' &&
      isConstant(usesOfValue(key, memory)) &&
      !/\$(execution|now|runIndex)/.test(textOf(key));
    if (!isFixed && (this.#memoryUsers.get(memory) ?? 0) < 2) return [];
    const mixesPeople = isFixed && triggersOf(session).some((trigger) => (callersOf(trigger) ?? 'staff') !== 'staff');
    const advice = isFixed
      ? 'Its key is fixed, so all runs share one history. Build the key from the id of the caller.'
      : undefined;
    const detail = { name: memory.name, span: memory.span(), advice };
    return [this.#facts.add('stores', `${memory.id}/history`, { private: mixesPeople }, detail)];
  }
}

/** The nodes whose output reaches a model's prompt, or the parameters of its parts. */
export function promptNodes(session: Node): Set<Node> {
  const { app, parameters } = session;
  const parts = reachable([session], (node) =>
    [...node.parts].flatMap(([kind, nodes]) => (kind === 'ai_memory' ? [] : nodes)),
  );
  const uses = [...parts].map(usesOf);
  const hasOwnPrompt =
    parameters.promptType === 'define' ||
    parameters.prompt === 'define' ||
    'messages' in parameters ||
    /^(agentTool|messageAnAgent|perplexity)$/.test(app);
  const takesFiles = /binary|base64/i.test(
    JSON.stringify([parameters.messages, parameters.inputType, parameters.options]),
  );
  const takesInput = !hasOwnPrompt || takesFiles || uses.some(({ input }) => input);
  return upstreamOf([...(takesInput ? predecessors(session) : []), ...uses.flatMap(({ nodes }) => nodes)]);
}
