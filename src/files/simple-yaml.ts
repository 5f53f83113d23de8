// Most YAML is indented keys and lists, with no anchor, tag or escape. This reads such a file in one pass, several times
// as fast as js-yaml does from a cold start. It refuses all else, errors included, and a property test compares the two.
import type { Document, KeyPath, Range } from './document.ts';
import type { SourceFile } from './source-file.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: YAML forbids most of these
const ODD_CHARACTER = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const START = /(?: *(?:#[^\n]*)?\n)*(?:--- *\n(?: *(?:#[^\n]*)?\n)*)? */y;
const TO_NEXT_LINE = /(?: +(?:#[^\n]*)?)?\n(?: *(?:#[^\n]*)?\n)* */y;
const PLAIN = /(?!---|\.\.\.)(?:[^\s?:,[\]{}#&*!|>'"%@`-]|-(?=\S))[^\n\t:#]*(?:(?::(?=\S)|(?<! )#)[^\n\t:#]*)*/y;
const FURTHER_PLAIN = /[^\s:#][^\n\t:#]*(?:(?::(?=\S)|(?<! )#)[^\n\t:#]*)*/y;
const PLAIN_IN_BRACKETS = /(?:[^\s?:,[\]{}#&*!|>'"%@`-]|-(?=\w))(?:[^\n\t\u00a0:#,[\]{}]|:(?=[\w/*]))*/y;
const QUOTED = /'[^'\n]*(?:''[^'\n]*)*'|"[^"\\\n\t]*(?:\\["\\/nt][^"\\\n\t]*)*"/y;
const BLOCK_HEADER = /[|>]-?(?: +(?:#[^\n]*)?)?\n(?=\n*( +)[^ \n\t])/y;
const FOLDED_LINE = /^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm;
const MAY_NOT_BE_TEXT = /^(?:[-+]?\.?\d[\w.+-]*|[-+]?\.(?:inf|nan)|true|false|null|~)$/i;
const OTHER_NUMBER =
  /^(?:0[ox][\da-f]+|[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[-+]?\.(?:inf|nan)|true|false|null|~)$/i;
const MAX_DEPTH = 24;
const MAX_SEARCHED = 16;

const NOT_SIMPLE = new Error('This YAML needs the full parser.');

interface Node extends Range {
  key: string | undefined;
  value: unknown;
  children: Node[] | undefined;
}

const nodeOf = (value: unknown, start: number, end: number, children?: Node[]): Node => ({
  start,
  end,
  keyStart: undefined,
  key: undefined,
  value,
  children,
});

function plainValue(text: string): unknown {
  if (!MAY_NOT_BE_TEXT.test(text)) return text;
  if (text === 'true' || text === 'false') return text === 'true';
  if (text === 'null' || text === '~') return null;
  if (/^\d{1,15}(?:\.\d{1,15})?$/.test(text)) return Number(text);
  if (OTHER_NUMBER.test(text)) throw NOT_SIMPLE;
  return text;
}

const blockPatterns: { lines: RegExp; margin: RegExp }[] = [];

class Parser {
  readonly #text: string;
  #at = 0;
  /** The column at which the current line's content starts, or -1 at the end of the file. */
  #indent = 0;

  constructor(text: string) {
    this.#text = text;
  }

  document(): Node {
    this.#toLine(START);
    if (this.#indent !== 0) throw NOT_SIMPLE;
    const root = this.#node(-1, 0, true);
    if (this.#indent >= 0 || !root.children) throw NOT_SIMPLE;
    return root;
  }

  #pass(pattern: RegExp): void {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) throw NOT_SIMPLE;
    this.#at = pattern.lastIndex;
  }

  #toLine(pattern: RegExp): void {
    this.#pass(pattern);
    const at = this.#at;
    this.#indent = at === this.#text.length ? -1 : at - this.#text.lastIndexOf('\n', at) - 1;
  }

  #passSpaces(): void {
    while (this.#text[this.#at] === ' ') this.#at++;
  }

  /** The text that a pattern takes, less the spaces at its end. */
  #words(pattern: RegExp): string {
    const start = this.#at;
    this.#pass(pattern);
    while (this.#text[this.#at - 1] === ' ') this.#at--;
    return this.#text.slice(start, this.#at);
  }

  #scalar(plain: RegExp): Node {
    const start = this.#at;
    const quote = this.#text[start];
    if (quote !== '"' && quote !== "'") return nodeOf(plainValue(this.#words(plain)), start, this.#at);
    const written = this.#words(QUOTED);
    const value = quote === '"' ? JSON.parse(written) : written.slice(1, -1).replaceAll("''", "'");
    return nodeOf(value, start + 1, this.#at - 1);
  }

  #isAtItem(): boolean {
    const next = this.#text[this.#at + 1];
    return this.#text[this.#at] === '-' && (next === ' ' || next === '\n');
  }

  /** Reads up to the next line that is not its own. `parent` is the column of its key or dash. */
  #node(parent: number, depth: number, mayBeBlock: boolean): Node {
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    const start = this.#at;
    const first = this.#text[start];
    if (first === '|' || first === '>') return this.#blockScalar(parent);
    if (first === '-' && mayBeBlock && this.#isAtItem()) return this.#sequence(depth);
    const node = first === '[' || first === '{' ? this.#bracketed(depth) : this.#scalar(PLAIN);
    if (mayBeBlock && !node.children && this.#text[this.#at] === ':') return this.#mapping(node, start, depth);
    this.#toLine(TO_NEXT_LINE);
    while (this.#indent > parent) {
      const isPlainText = node.start === start && typeof node.value === 'string';
      if (!isPlainText || parent < 0 || node.end + 1 + this.#indent !== this.#at) throw NOT_SIMPLE;
      node.value = `${node.value} ${this.#words(FURTHER_PLAIN)}`;
      node.end = this.#at;
      this.#toLine(TO_NEXT_LINE);
    }
    return node;
  }

  #sequence(depth: number): Node {
    const indent = this.#indent;
    const start = this.#at;
    const children: Node[] = [];
    const items: unknown[] = [];
    while (this.#indent === indent && this.#isAtItem()) {
      const dash = this.#at++;
      if (this.#startsValue()) this.#indent += this.#at - dash;
      else if (this.#indent <= indent) throw NOT_SIMPLE;
      const item = this.#node(indent, depth + 1, true);
      children.push(item);
      items.push(item.value);
    }
    if (this.#indent > indent) throw NOT_SIMPLE;
    return nodeOf(items, start, start, children);
  }

  /** After a dash or a colon, moves to the next content, and says whether that is on the same line. */
  #startsValue(): boolean {
    const after = this.#at;
    this.#passSpaces();
    const next = this.#text[this.#at];
    if (next !== '\n' && next !== '#' && this.#at > after) return true;
    this.#at = after;
    this.#toLine(TO_NEXT_LINE);
    return false;
  }

  #mapping(firstKey: Node, start: number, depth: number): Node {
    const indent = this.#indent;
    const mapping = nodeOf({}, start, start, []);
    for (let key = firstKey; ; key = this.#scalar(PLAIN)) {
      if (this.#text[this.#at++] !== ':') throw NOT_SIMPLE;
      let value: Node;
      if (this.#startsValue()) value = this.#node(indent, depth + 1, false);
      else if (this.#indent > indent) value = this.#node(indent, depth + 1, true);
      else if (this.#indent === indent && this.#isAtItem()) value = this.#sequence(depth + 1);
      else value = nodeOf(null, key.start, key.start);
      addEntry(mapping, key, value);
      if (this.#indent < indent) return mapping;
      if (this.#indent > indent) throw NOT_SIMPLE;
    }
  }

  #blockScalar(parent: number): Node {
    const text = this.#text;
    BLOCK_HEADER.lastIndex = this.#at;
    const header = BLOCK_HEADER.exec(text);
    const indent = header?.[1]?.length ?? -1;
    if (!header || indent <= parent || indent > 100) throw NOT_SIMPLE;
    blockPatterns[indent] ??= {
      lines: new RegExp(`(?: {${indent}}[^\\n]*\\n| *\\n)*`, 'y'),
      margin: new RegExp(`\\n {1,${indent}}`, 'g'),
    };
    const { lines, margin } = blockPatterns[indent];
    const start = BLOCK_HEADER.lastIndex;
    this.#at = start;
    this.#pass(lines);
    const end = this.#at--;
    const content = text.slice(start - 1, end).replace(margin, '\n');
    let length = content.length;
    while (content[length - 1] === '\n') length--;
    let value = content.slice(1, header[0][1] === '-' ? length : length + 1);
    if (header[0][0] === '>') value = value.replace(FOLDED_LINE, (_, line, breaks) => line + (breaks || ' '));
    this.#toLine(TO_NEXT_LINE);
    if (this.#indent > parent) throw NOT_SIMPLE;
    return nodeOf(value, start, end);
  }

  /** Moves to the next content between brackets, and gives its first character. */
  #inBrackets(): string | undefined {
    const before = this.#at;
    this.#passSpaces();
    if (this.#text[this.#at] === '\n') {
      this.#at = before;
      this.#toLine(TO_NEXT_LINE);
      if (this.#indent < 1) throw NOT_SIMPLE;
    }
    return this.#text[this.#at];
  }

  #bracketed(depth: number): Node {
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    const start = this.#at++;
    const close = this.#text[start] === '[' ? ']' : '}';
    const items: unknown[] = [];
    const children: Node[] = [];
    const node = nodeOf(close === ']' ? items : {}, start, start, children);
    while (this.#inBrackets() !== close) {
      const key = close === '}' && this.#scalar(PLAIN_IN_BRACKETS);
      if (key && (this.#text[this.#at++] !== ':' || this.#text[this.#at] !== ' ')) throw NOT_SIMPLE;
      this.#passSpaces();
      const first = this.#text[this.#at];
      const value = first === '[' || first === '{' ? this.#bracketed(depth + 1) : this.#scalar(PLAIN_IN_BRACKETS);
      if (key) addEntry(node, key, value);
      else {
        children.push(value);
        items.push(value.value);
      }
      const next = this.#inBrackets();
      if (next === ',') this.#at++;
      else if (next !== close) throw NOT_SIMPLE;
    }
    this.#at++;
    return node;
  }
}

function addEntry(mapping: Node, { value: key, start }: Node, node: Node): void {
  const entries = mapping.value as Record<string, unknown>;
  if (typeof key !== 'string' || key === '<<' || key === '__proto__' || Object.hasOwn(entries, key)) throw NOT_SIMPLE;
  entries[key] = node.value;
  node.key = key;
  node.keyStart = start;
  mapping.children?.push(node);
}

const indexes = new WeakMap<Node[], Map<unknown, Node>>();

function childOf({ children, value }: Node, step: string | number): Node | undefined {
  if (!children) return undefined;
  if (typeof step === 'number') return Array.isArray(value) ? children[step] : undefined;
  if (children.length <= MAX_SEARCHED) return children.find((child) => child.key === step);
  const index = indexes.get(children) ?? new Map(children.map((child) => [child.key, child]));
  indexes.set(children, index);
  return index.get(step);
}

/** Undefined for a file that needs the full parser. */
export function parseSimpleYaml(file: SourceFile): Document | undefined {
  const { text } = file;
  if (ODD_CHARACTER.test(text) || text.endsWith(' ')) return undefined;
  let root: Node;
  try {
    root = new Parser(text.endsWith('\n') ? text : `${text}\n`).document();
  } catch (error) {
    // A pattern runs out of stack on millions of lines.
    if (error === NOT_SIMPLE || error instanceof RangeError) return undefined;
    throw error;
  }
  const range = (path: KeyPath): Range => {
    let node = root;
    for (let at = 0; at < path.length; at++) {
      const child = childOf(node, path[at] as string | number);
      if (!child) break;
      node = child;
    }
    return { start: node.start, end: Math.min(node.end, text.length), keyStart: node.keyStart };
  };
  return { file, value: root.value, range };
}
