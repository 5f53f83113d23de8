import { type FlatTree, NODE_SIZE, ROLE_BITS } from './flat-tree.ts';

/** V8 copies a slice this short, so one copy of each name is shared. */
const SHORT = 12;
const MAX_SHORT_TEXTS = 50_000;
const shortTexts = new Map<string, string>();
const NO_CHILDREN: Syntax[] = [];

/** A node of a file's syntax tree. */
export class Syntax {
  readonly type: string;
  readonly role: string | null;
  readonly at: number;
  children: Syntax[] = NO_CHILDREN;
  readonly #end: number;
  readonly #source: string;

  constructor(type: string, role: string | null, at: number, end: number, source: string) {
    this.type = type;
    this.role = role;
    this.at = at;
    this.#end = end;
    this.#source = source;
  }

  get text(): string {
    const text = this.#source.slice(this.at, this.#end);
    if (text.length > SHORT) return text;
    const known = shortTexts.get(text);
    if (known === undefined && shortTexts.size < MAX_SHORT_TEXTS) shortTexts.set(text, text);
    return known ?? text;
  }

  field(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  ofType(type: string): Syntax[] {
    return this.children.filter((child) => child.type === type);
  }
}

export function treeOf({ nodes, names }: FlatTree, source: string): Syntax {
  let next = 0;
  const read = (): Syntax => {
    const at = next;
    next += NODE_SIZE;
    const kind = nodes[at] as number;
    const count = nodes[at + 3] as number;
    const type = names[kind >> ROLE_BITS] as string;
    const role = names[kind & ((1 << ROLE_BITS) - 1)] || null;
    const node = new Syntax(type, role, nodes[at + 1] as number, nodes[at + 2] as number, source);
    if (count > 0) node.children = new Array(count);
    for (let index = 0; index < count; index++) node.children[index] = read();
    return node;
  };
  return read();
}
