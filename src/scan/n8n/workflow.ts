import { appendTo, isRecord } from '../../core/collections.ts';
import type { Span } from '../../core/errors.ts';
import type { Document, KeyPath } from '../../files/document.ts';
import { parseJson } from '../../files/json.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { type App, n8nApp } from '../../knowledge/n8n/apps.ts';
import type { AppKind } from '../../knowledge/n8n/schema.ts';
import type { Packs } from '../../knowledge/packs/section.ts';

export interface Edge {
  from: Node;
  to: Node;
  /** Which of the outputs of `from` it leaves by. */
  output: number;
}

/** What a code node does, as `withTraits` takes it. */
export interface CodeReading {
  always: string[];
  /** What its input can make it do. */
  onInput: string[];
  readsSettings: boolean;
}

export interface Node extends App {
  /** Its id in the model. */
  id: string;
  name: string;
  /** Its type without the package, and without the `Tool` that makes a tool of an app's node. */
  app: string;
  origin: 'base' | 'langchain' | 'community';
  kind: AppKind;
  /** An app's node that an agent calls, and that is no step. */
  isTool: boolean;
  version: number;
  parameters: Record<string, unknown>;
  hasCredentials: boolean;
  disabled: boolean;
  workflow: Workflow;
  inputs: Edge[];
  outputs: Edge[];
  /** The enabled tools, memories, parsers and so on that are wired into it, by kind of connection. */
  parts: Map<string, Node[]>;
  /** For a node that runs another workflow: where that one starts, if it is among the exports. */
  entry?: Node;
  code?: () => CodeReading;
  span(): Span;
}

export interface Workflow {
  file: string;
  /** Its id on its n8n instance. */
  id: string;
  name: string;
  nodes: Map<string, Node>;
  packs: Packs;
}

/** The app of a node that connections name and the export lacks. */
export const MISSING = 'missing';

const MAX_WRAPPERS = 4;
const MAX_NODES = 5000;

export const idPart = (name: string): string => name.trim().replace(/[:\s]+/g, '-');
export const record = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const partsOf = (node: Node, kind: string): Node[] => node.parts.get(kind) ?? [];

/** A parameter as text. A value picked from a list is stored as `{ mode, value }`. */
export function textOf(value: unknown): string {
  const plain = isRecord(value) ? value.value : value;
  return typeof plain === 'string' || typeof plain === 'number' ? String(plain) : '';
}

export function connect(from: Node, to: Node, output = 0): void {
  const edge = { from, to, output };
  from.outputs.push(edge);
  to.inputs.push(edge);
}

/** Everything that `next` leads to, with the starting points. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const seen = new Set(starts);
  for (const item of seen) for (const other of next(item)) seen.add(other);
  return seen;
}

export const successors = (node: Node): Node[] => node.outputs.map(({ to }) => to);
export const predecessors = (node: Node): Node[] => node.inputs.map(({ from }) => from);

/** A parameter that holds JSON, as text or as it is. Undefined when it does not parse. */
export function jsonOf(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

interface Place {
  file: SourceFile;
  packs: Packs;
  /** The start of its nodes' ids. */
  prefix: string;
  offset(path: KeyPath): number;
}

/** SQL and HTML editors evaluate `{{ }}` without the `=` that marks an expression elsewhere. */
function markTemplates(parameters: Record<string, unknown>): Record<string, unknown> {
  const marked = ['query', 'sqlQuery', 'html'].filter((key) => /^(?!=).*\{\{/s.test(textOf(parameters[key])));
  return { ...parameters, ...Object.fromEntries(marked.map((key) => [key, `=${textOf(parameters[key])}`])) };
}

function readNode(value: unknown, at: number, workflow: Workflow, { file, offset }: Place): Node {
  const { name, type, typeVersion, parameters, credentials, disabled } = record(value);
  if (typeof name !== 'string' || typeof type !== 'string')
    throw file.error('ERR_INVALID', offset(['nodes', at]), 'This n8n node lacks a name or a type. Export it again.');
  const origin = type.startsWith('@n8n/n8n-nodes-langchain.')
    ? 'langchain'
    : type.startsWith('n8n-nodes-base.')
      ? 'base'
      : 'community';
  const own = type.slice(type.lastIndexOf('.') + 1);
  const app = origin === 'langchain' && /^(agent|mcp)/.test(own) ? own : own.replace(/Tool$/, '');
  return {
    kind: origin === 'base' ? 'records' : 'unknown',
    ...n8nApp(origin === 'community' ? type : app, workflow.packs),
    id: '',
    name,
    app,
    origin,
    isTool: app !== own,
    version: Number(typeVersion ?? 1),
    parameters: markTemplates(record(parameters)),
    hasCredentials: Object.keys(record(credentials)).length > 0,
    disabled: disabled === true,
    workflow,
    inputs: [],
    outputs: [],
    parts: new Map(),
    span: () => file.span(offset(['nodes', at, 'name'])),
  };
}

function wire(connections: Record<string, unknown>, nodeNamed: (name: string) => Node): void {
  for (const [name, kinds] of Object.entries(connections)) {
    for (const [kind, outputs] of Object.entries(record(kinds))) {
      for (const [output, targets] of list(outputs).entries()) {
        for (const target of [targets ?? []].flat()) {
          const [from, to] = [nodeNamed(name), nodeNamed(textOf(record(target).node))];
          if (kind === 'main') connect(from, to, output);
          else if (!from.disabled) appendTo(to.parts, kind, from);
        }
      }
    }
  }
}

function readWorkflow(value: Record<string, unknown>, place: Place, ids: Set<string>): Workflow {
  const { file, offset, prefix, packs } = place;
  const workflow: Workflow = {
    file: file.path,
    id: textOf(value.id),
    name: textOf(value.name),
    nodes: new Map(),
    packs,
  };
  if (list(value.nodes).length > MAX_NODES)
    throw file.error('ERR_TOO_LARGE', offset(['nodes']), `This workflow has over ${MAX_NODES} nodes. Split it.`);
  if (!isRecord(value.connections) && !(Array.isArray(value.connections) && value.connections.length === 0))
    throw file.error('ERR_INVALID', offset(['nodes']), 'This n8n workflow has no `connections`. Export it again.');
  const add = (node: Node): Node => {
    const id = `${prefix}/${idPart(node.name).replaceAll('/', '-') || 'unnamed'}`;
    node.id = id;
    for (let count = 2; ids.has(node.id); count++) node.id = `${id}~${count}`;
    ids.add(node.id);
    workflow.nodes.set(node.name, node);
    return node;
  };
  for (const [at, entry] of list(value.nodes).entries()) {
    if (record(entry).type === 'n8n-nodes-base.stickyNote') continue;
    const node = readNode(entry, at, workflow, place);
    if (workflow.nodes.has(node.name)) {
      const message = 'An earlier node has this name, so the connections are ambiguous. Rename one of the two.';
      throw file.error('ERR_INVALID', offset(['nodes', at, 'name']), message);
    }
    add(node);
  }
  wire(
    record(value.connections),
    (name) => workflow.nodes.get(name) ?? add(readNode({ name, type: MISSING }, -1, workflow, place)),
  );
  // A workflow can be written into the node that runs it.
  for (const node of workflow.nodes.values()) {
    const inline = node.parameters.source === 'parameter' && jsonOf(node.parameters.workflowJson);
    if (!isWorkflow(inline)) continue;
    node.entry = entryOf(readWorkflow(inline, { ...place, prefix: node.id, offset: () => offset(['nodes']) }, ids));
  }
  return workflow;
}

export const entryOf = ({ nodes }: Workflow): Node | undefined =>
  [...nodes.values()].find(({ app, disabled }) => !disabled && (app === 'executeWorkflowTrigger' || app === 'start'));

const isWorkflow = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) &&
  list(value.nodes).some(
    (node) => typeof record(node).type === 'string' && ('connections' in value || 'parameters' in record(node)),
  );

/** The command line exports a list, and the API and the template library wrap what they return. */
function findWorkflows(value: unknown, path: KeyPath): { value: Record<string, unknown>; path: KeyPath }[] {
  if (isWorkflow(value)) return [{ value, path }];
  if (path.length >= MAX_WRAPPERS || typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    findWorkflows(inner, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** The workflows in a file. Throws `InputError`. `ids` holds the node ids that are taken, and gains the new ones. */
export function readExport(file: SourceFile, ids: Set<string>, packs: Packs): Workflow[] {
  // Positions cost several times as much as values, and most workflows need none.
  let document: Document | undefined;
  const traced = (): Document => {
    document ??= parseJson(file, { duplicateKeys: 'last' });
    return document;
  };
  const found = findWorkflows(jsonOf(file.text) ?? traced().value, []);
  const stem = idPart(file.path.replace(/\.json$/i, ''));
  return found.map(({ value, path }) => {
    const prefix = found.length > 1 ? `${stem}/${idPart(textOf(value.name) || textOf(value.id) || 'workflow')}` : stem;
    const offset = (inner: KeyPath): number => {
      const { keyStart, start } = traced().range([...path, ...inner]);
      return keyStart ?? start;
    };
    return readWorkflow(value, { file, packs, prefix, offset }, ids);
  });
}
