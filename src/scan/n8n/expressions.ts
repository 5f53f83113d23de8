import { remembered } from '../../core/collections.ts';
import { type Node, reachable } from './workflow.ts';

/** What a parameter's expressions draw on. */
export interface Uses {
  /** The item that arrives at the node. */
  input: boolean;
  /** An argument that the LLM fills in. */
  model: boolean;
  /** Earlier nodes, by name. */
  nodes: Node[];
}

const INPUT = /[$_](?:json|input|binary|data|item)\b|\$items\(\s*\)|\$\(\s*[^\s'"`]|\bitems?\b\s*[[.]/;
const MODEL = /\$fromAI\s*\(/i;
const NODE_NAME = /[$_](?:\(|node\[|items\()\s*(['"`])((?:\\.|(?!\1)[^\\\n]){1,200})\1|\$node\.(\w+)/g;
const NAMED_ITEM = /[)\]]\s*\.items?\b/g;

/** Every key and value below a parameter, however deep. */
export function fieldsOf(value: unknown): [key: string, value: unknown][] {
  const top: [string, unknown] = ['', value];
  return [...reachable([top], ([, inner]) => (typeof inner === 'object' && inner ? Object.entries(inner) : []))];
}

export const stringsOf = (value: unknown): string[] =>
  fieldsOf(value).flatMap(([, inner]) => (typeof inner === 'string' ? [inner] : []));

/** An export keeps the code of the language that is not chosen, too. */
export const codeOf = ({ parameters: { language, pythonCode, jsCode, functionCode, code } }: Node): string =>
  stringsOf(/^python/.test(String(language)) ? pythonCode : [jsCode, functionCode, code]).join('\n');

/** n8n evaluates a value only when it starts with `=`. */
const expressionsOf = (value: unknown): string[] =>
  stringsOf(value).filter((text) => text.startsWith('=') && text.includes('{{'));

function usesIn(text: string, { workflow }: Node): Uses {
  const names = [...text.matchAll(NODE_NAME)].map(
    ([, , quoted, bare]) => bare ?? quoted?.replace(/\\(.)/g, '$1') ?? '',
  );
  const nodes = [...new Set(names)].flatMap((name) => workflow.nodes.get(name) ?? []);
  // A name that no node has may be a renamed one, so the input stands in for it.
  const isLost = names.some((name) => !workflow.nodes.has(name));
  return { input: isLost || INPUT.test(text.replace(NAMED_ITEM, ')')), model: MODEL.test(text), nodes };
}

export const usesOfValue = (value: unknown, node: Node): Uses => usesIn(expressionsOf(value).join('\n'), node);

const known = new WeakMap<Node, Uses>();

export const usesOf = (node: Node): Uses =>
  remembered(known, node, () => usesIn([...expressionsOf(node.parameters), codeOf(node)].join('\n'), node));

export const isConstant = ({ input, model, nodes }: Uses): boolean => !input && !model && nodes.length === 0;

/** The part of an address that settles its host, with any expression in it kept whole. */
export function hostPart(url: string): string {
  let end = /^=?\s*(?:https?:\/\/)?/i.exec(url)?.[0].length ?? 0;
  while (end < url.length && !'/?#'.includes(url.charAt(end))) {
    const close = url.startsWith('{{', end) ? url.indexOf('}}', end) : end;
    if (close < 0) return url;
    end = close + 1;
  }
  const host = url.slice(0, end);
  // A fixed start inside the expression settles it too, as do the instance's own variables.
  return /^=\s*\{\{\s*['"`]https?:\/\/[\w.:-]+\//.test(host)
    ? ''
    : host.replace(/(\$(?:env|vars)\.\w+\s*\}\}).*/s, '$1');
}
