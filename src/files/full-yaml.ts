import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  mergeTag,
  YAMLException,
} from 'js-yaml';
import type { Document, KeyPath, Range } from './document.ts';
import type { SourceFile } from './source-file.ts';
import { parseYamlEvents } from './yaml-events.ts';

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);
const MAX_ALIASED_NODES = 1_000_000;
const ROOT = 1;

/** Finds values in the parser's flat list of events, so that positions cost nothing until they are asked for. */
class EventIndex {
  readonly #file: SourceFile;
  readonly #events: Event[];
  /** For each node, the index of the event after its last descendant. */
  readonly #after: Int32Array;
  readonly #aliasTargets = new Map<number, number>();
  readonly #childrenOf = new Map<number, Map<string | number, number>>();

  constructor(file: SourceFile, events: Event[]) {
    this.#file = file;
    this.#events = events;
    this.#after = new Int32Array(events.length);
    this.#measure();
  }

  /** Also counts what aliases expand to, since a few lines can stand for billions of nodes. */
  #measure(): void {
    const anchors = new Map<string, { index: number; size: number }>();
    const open: { index: number; aliasedBefore: number; anchor?: { size: number } }[] = [];
    let aliased = 0;
    for (let index = 0; index < this.#events.length; index++) {
      const event = this.#events[index] as Event;
      this.#after[index] = index + 1;
      if (event.type === EVENT_ID.POP) {
        const parent = open.pop();
        if (!parent) continue;
        this.#after[parent.index] = index + 1;
        if (parent.anchor) parent.anchor.size = index - parent.index + aliased - parent.aliasedBefore;
      } else if (event.type === EVENT_ID.DOCUMENT) {
        open.push({ index, aliasedBefore: aliased });
      } else if (event.type === EVENT_ID.ALIAS) {
        const anchor = anchors.get(this.#file.text.slice(event.anchorStart, event.anchorEnd));
        if (anchor) this.#aliasTargets.set(index, anchor.index);
        aliased += anchor?.size ?? 0;
        if (aliased > MAX_ALIASED_NODES) {
          const message = 'This alias refers to itself or expands to over a million values. Write the values out.';
          throw this.#file.error('ERR_TOO_LARGE', event.anchorStart, message);
        }
      } else {
        const isScalar = event.type === EVENT_ID.SCALAR;
        const anchor = event.anchorStart < 0 ? undefined : { index, size: isScalar ? 1 : Number.POSITIVE_INFINITY };
        if (anchor) anchors.set(this.#file.text.slice(event.anchorStart, event.anchorEnd), anchor);
        if (!isScalar) open.push({ index, aliasedBefore: aliased, anchor });
      }
    }
  }

  #follow(index: number): number {
    return this.#aliasTargets.get(index) ?? index;
  }

  #keyText(index: number): string {
    const event = this.#events[this.#follow(index)];
    return event?.type === EVENT_ID.SCALAR ? getScalarValue(this.#file.text, event) : '';
  }

  #directChildren(index: number): number[] {
    const children: number[] = [];
    const end = (this.#after[index] as number) - 1;
    for (let child = index + 1; child < end; child = this.#after[child] as number) children.push(child);
    return children;
  }

  /** By key or position: the index of a mapping's key, or of a sequence's item. */
  #children(index: number): Map<string | number, number> {
    const known = this.#childrenOf.get(index);
    if (known) return known;
    const nodes = this.#directChildren(index);
    const children = new Map<string | number, number>();
    const isMapping = this.#events[index]?.type === EVENT_ID.MAPPING;
    for (let at = 0; at < nodes.length; at += isMapping ? 2 : 1) {
      children.set(isMapping ? this.#keyText(nodes[at] as number) : at, nodes[at] as number);
    }
    const mergeKey = children.get('<<');
    if (mergeKey !== undefined) {
      const merged = this.#follow(mergeKey + 1);
      for (const from of this.#events[merged]?.type === EVENT_ID.SEQUENCE ? this.#directChildren(merged) : [merged]) {
        for (const [key, child] of this.#children(this.#follow(from))) if (!children.has(key)) children.set(key, child);
      }
    }
    this.#childrenOf.set(index, children);
    return children;
  }

  #start(index: number): number {
    const event = this.#events[index];
    if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
    if (event?.type === EVENT_ID.ALIAS) return event.anchorStart;
    return event && 'start' in event ? event.start : 0;
  }

  range(path: KeyPath): Range {
    let node = ROOT;
    let keyStart: number | undefined;
    for (const step of path) {
      const child = this.#children(node).get(step);
      if (child === undefined) break;
      const isKey = this.#events[node]?.type === EVENT_ID.MAPPING;
      keyStart = isKey ? this.#start(child) : undefined;
      node = this.#follow(isKey ? (this.#after[child] as number) : child);
    }
    const event = this.#events[node];
    // An empty value has no offset of its own.
    const start = this.#start(node) < 0 ? (keyStart ?? 0) : this.#start(node);
    return { start, end: event?.type === EVENT_ID.SCALAR ? Math.max(event.valueEnd, start) : start, keyStart };
  }

  refuseDuplicateKeys(): void {
    for (const [index, event] of this.#events.entries()) {
      if (event.type !== EVENT_ID.MAPPING) continue;
      const seen = new Map<string, number>();
      for (const key of this.#directChildren(index).filter((_, at) => at % 2 === 0)) {
        const earlier = seen.get(this.#keyText(key));
        if (earlier !== undefined)
          throw this.#file.duplicateKey(this.#keyText(key), this.#start(earlier), this.#start(key));
        seen.set(this.#keyText(key), key);
      }
    }
  }

  /** Where a second document starts, if the file has one with content. */
  secondDocument(): number | undefined {
    return this.#events
      .slice(this.#after[0])
      .map((_, at) => this.#start(at + (this.#after[0] as number)))
      .find((start) => start > 0);
  }
}

/** Reads all of YAML 1.2, and says what is wrong with a broken file. */
export function parseFullYaml(file: SourceFile): Document {
  let index: EventIndex | undefined;
  try {
    const events = parseYamlEvents(file);
    const found = new EventIndex(file, events);
    index = found;
    const second = found.secondDocument();
    if (second !== undefined)
      throw file.error('ERR_SYNTAX', second, 'A second YAML document starts here. Keep one in each file.');
    const [value] = constructFromEvents(events, {
      source: file.text,
      schema: SCHEMA,
      maxTotalMergeKeys: MAX_ALIASED_NODES,
    });
    return { file, value, range: (path) => found.range(path) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    index?.refuseDuplicateKeys();
    const offset = Math.min(error.mark?.position ?? 0, file.text.trimEnd().length);
    if (error.reason.includes('alias'))
      throw file.error(
        'ERR_SYNTAX',
        offset,
        `Not valid YAML: ${error.reason}. Put quotes around a value that starts with *.`,
      );
    // Text pasted from a web page brings these, and they look like any other space.
    const noBreakSpace = file.text.slice(0, offset + 1).search(/(?<=:|^ *)\u00a0/m);
    if (noBreakSpace >= 0)
      throw file.error('ERR_SYNTAX', noBreakSpace, 'Not valid YAML: this is a no-break space. Type a plain space.');
    throw file.error(
      'ERR_SYNTAX',
      offset,
      `Not valid YAML: ${error.reason}. Check the indentation, brackets and quotes up to here.`,
    );
  }
}
