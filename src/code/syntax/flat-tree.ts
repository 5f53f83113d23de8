import type { Tree, TreeCursor } from 'web-tree-sitter';

const MAX_DEPTH = 400;
const NOT_CODE = new Set([
  'comment',
  'line_continuation',
  'type_arguments',
  'type_parameters',
  'interface_declaration',
  'type_alias_declaration',
  'ambient_declaration',
  'jsx_text',
  'string_start',
  'string_end',
]);
// The grammars lag behind the languages in types and markup, and neither can change what an agent holds.
const HARMLESS_PLACE = /^jsx_|type/;

/** Their text says all that is asked of them. */
const LEAF = /identifier$|^(?:string_content|string_fragment|number|integer|true|false|none|type_annotation|regex)$/;
const HAS_OPERATOR = /operator$|^(?:binary|unary|update)_expression$|^augmented_assignment/;

/**
 * The numbers kept for each node: its type and role, its start, its end, and its children.
 * The type and the role are places in `names`, packed into one number.
 */
export const NODE_SIZE = 4;
export const ROLE_BITS = 12;

/** A syntax tree in a form that is small to keep and quick to pass between threads. Parents come before children. */
export interface FlatTree {
  nodes: Int32Array;
  names: string[];
  /** The offset of the first piece of code that could not be understood. */
  brokenAt: number | undefined;
}

function firstError(tree: Tree): number | undefined {
  const pending = [tree.rootNode];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) {
      if (!/^(type|\*|type \*|using)$/.test(node.text)) return node.startIndex;
    } else if (!NOT_CODE.has(node.type) && !HARMLESS_PLACE.test(node.type)) {
      for (const child of node.children.toReversed()) if (child.hasError || child.isMissing) pending.push(child);
    }
  }
  return undefined;
}

interface Kind {
  name: number;
  isNamed: boolean;
  isCode: boolean;
  isLeaf: boolean;
  hasOperator: boolean;
}

/** Copies the named nodes and the operators out of WebAssembly memory, where every access is slow. */
export function flatten(tree: Tree, length: number): FlatTree {
  const { language } = tree;
  const names = ['', 'module'];
  const [kinds, roles] = [new Map<number, Kind>(), [0]];
  const kindAt = (cursor: TreeCursor, id: number): Kind => {
    const type = language.types[id] ?? 'ERROR';
    const [isCode, isLeaf, hasOperator] = [!NOT_CODE.has(type), LEAF.test(type), HAS_OPERATOR.test(type)];
    const kind = { name: names.push(type) - 1, isNamed: cursor.nodeIsNamed, isCode, isLeaf, hasOperator };
    kinds.set(id, kind);
    return kind;
  };
  const cursor = tree.walk();
  const nodes = [1 << ROLE_BITS, 0, length, 0];
  const open = [{ at: 0, hasOperator: false }];
  let brokenAt = tree.rootNode.hasError ? firstError(tree) : undefined;
  let more = cursor.gotoFirstChild();
  while (more) {
    const [id, parent] = [cursor.nodeTypeId, open[open.length - 1] as (typeof open)[number]];
    const { name, isNamed, isCode, isLeaf, hasOperator } = kinds.get(id) ?? kindAt(cursor, id);
    const field = (isNamed ? isCode : parent.hasOperator) ? cursor.currentFieldId : 0;
    if (isNamed ? isCode : language.fields[field]?.startsWith('operator')) {
      const at = nodes.length;
      roles[field] ??= names.push(language.fields[field] ?? '') - 1;
      nodes.push((name << ROLE_BITS) | (roles[field] as number), cursor.startIndex, cursor.endIndex, 0);
      (nodes[parent.at + 3] as number)++;
      if (open.length > MAX_DEPTH) brokenAt ??= nodes[at + 1];
      else if (isNamed && !isLeaf && cursor.gotoFirstChild()) {
        open.push({ at, hasOperator });
        continue;
      }
    }
    while (more && !cursor.gotoNextSibling()) {
      open.pop();
      more = open.length > 0 && cursor.gotoParent();
    }
  }
  cursor.delete();
  return { nodes: new Int32Array(nodes), names, brokenAt };
}
