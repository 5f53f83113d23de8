import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { isMap, isScalar, isSeq, type ParsedNode, parseDocument } from 'yaml';

/** A member of a mapping or a sequence. `start` is at its key, or at its value when it has none. */
export interface Entry {
  key?: string;
  start: number;
  /** Just after the key. */
  keyEnd: number;
  value: SyntaxNode;
}

/** Where a value stands in the text. `end` is just after its last character, before any comment. */
export interface SyntaxNode {
  kind: 'mapping' | 'sequence' | 'leaf';
  /** Laid out by indentation, as opposed to brackets. */
  block: boolean;
  start: number;
  end: number;
  entries: Entry[];
}

const leaf = (start: number, end: number): SyntaxNode => ({ kind: 'leaf', block: false, start, end, entries: [] });
const item = (value: SyntaxNode): Entry => ({ start: value.start, keyEnd: value.start, value });

function fromJson(node: JsonNode): SyntaxNode {
  const self = leaf(node.offset, node.offset + node.length);
  const children = node.children ?? [];
  if (node.type === 'array') return { ...self, kind: 'sequence', entries: children.map(fromJson).map(item) };
  if (node.type !== 'object') return self;
  const entries = children.map((property): Entry => {
    const [key, value] = property.children as [JsonNode, JsonNode];
    return { key: key.value, start: key.offset, keyEnd: key.offset + key.length, value: fromJson(value) };
  });
  return { ...self, kind: 'mapping', entries };
}

function fromYaml(node: ParsedNode, text: string): SyntaxNode {
  const [start, end] = node.range;
  const self = leaf(start, start + text.slice(start, end).trimEnd().length);
  if (!isMap(node) && !isSeq(node)) return self;
  const entries = isSeq(node)
    ? node.items.map((value) => item(fromYaml(value, text)))
    : node.items.map(({ key, value }): Entry => {
        const [keyStart, keyEnd] = key.range;
        const name = isScalar(key) ? key.source : undefined;
        return { key: name, start: keyStart, keyEnd, value: value ? fromYaml(value, text) : leaf(keyEnd, keyEnd) };
      });
  const block = !node.flow;
  const last = block ? entries.at(-1)?.value.end : undefined;
  return { kind: isSeq(node) ? 'sequence' : 'mapping', block, start, end: last ?? self.end, entries };
}

/** The layout of a text that the reader has accepted. Undefined for YAML that it accepts only by being lenient. */
export function syntaxOf(text: string, format: 'json' | 'yaml'): SyntaxNode | undefined {
  if (format === 'json') return fromJson(parseTree(text, [], { allowTrailingComma: true }) as JsonNode);
  // The check for repeated keys is quadratic, and the reader has made it already.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false });
  return contents && errors.length === 0 ? fromYaml(contents, text) : undefined;
}
