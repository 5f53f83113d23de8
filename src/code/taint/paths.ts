import { KEY } from '../flow/graph.ts';
import { SAFE } from './marks.ts';

/** The value is a path, and the text is in the file. */
export const CONTENT = '\0content';
/** The text is under a key that is not constant. */
export const ANY = '\0any';

/** The value is JSON, and the text is somewhere in what it spells. */
export const SERIALISED = '\0json';

/** The value is base64 or the like, and the text is what it decodes to. */
export const ENCODED = '\0encoded';
/** With a number: the value is rest arguments, and the text is in that one. */
export const PLACE = '\0place ';

const MAX_DEPTH = 3;
// Numbers and flags that come with any text, or with any reply.
const ABOUT_TEXT = /^(?:usage\w*|finish_?[rR]eason|stop_reason|status_code|\w+_?[tT]okens|created|__name__|__class__)$/;

// In an API's reply, the provider writes the first kind of field, and the second kind holds more of both.
const PROVIDERS_OWN = /^(?:(?:session|request|response|call|tool_call|tool_use)_?[iI]d|id|model|role|type|index)$/;
const HOLDS_FIELDS = /^(?:choices|message|delta|content|output|tool_calls|-?\d+)$/;

const isIndex = (key: string): boolean => /^-?\d+$/.test(key);

let count = 0;

/** An access path: where in a value the text is. A list is not told apart from its items. */
export class Path {
  readonly id = count++;
  readonly key: string | undefined;
  readonly rest: Path | undefined;
  /** On a path with no key: what a schema makes each field safe for, at any depth. */
  readonly #checked: ReadonlyMap<string, number> | undefined;
  /** On a path with no key, for the reply of an API: the path of the text inside its fields. */
  readonly #inside: Path | undefined;
  readonly #depth: number;
  readonly #longer = new Map<string, Path>();

  constructor(key?: string, rest?: Path, checked?: ReadonlyMap<string, number>, inside?: Path) {
    this.#inside = inside;
    this.key = key;
    this.rest = rest;
    this.#checked = checked;
    this.#depth = rest ? rest.#depth + 1 : 0;
  }

  get isWhole(): boolean {
    return this.key === undefined;
  }

  /** The text may be the value itself, or one of its words. */
  get isDirect(): boolean {
    return (
      this.key === undefined ||
      this.key === SERIALISED ||
      ((this.key === ANY || isIndex(this.key)) && this.rest?.isDirect === true)
    );
  }

  /** The text is in a field, which a plain string cannot have. */
  get isInField(): boolean {
    const { key, isDirect } = this.unplaced;
    return key !== undefined && key !== CONTENT && key !== ENCODED && !isDirect;
  }

  /** The same text once it has been parsed, when every field is the LLM's. */
  get opened(): Path {
    return this.#inside ?? this;
  }

  /** The same text, wherever it is among rest arguments. */
  get unplaced(): Path {
    return this.key?.startsWith(PLACE) ? (this.rest as Path) : this;
  }

  /** The path that the analysis keeps: one that is too deep loses its innermost field. */
  get kept(): Path {
    return this.#depth > MAX_DEPTH ? this.#shortened : this;
  }

  get #shortened(): Path {
    const rest = this.rest as Path;
    return rest.isWhole ? rest : rest.#shortened.under(this.key as string);
  }

  /** The same text, in a record that has this value under `key`. */
  under(key: string): Path {
    let longer = this.#longer.get(key);
    if (!longer) {
      longer = this.#depth <= MAX_DEPTH ? new Path(key, this) : this.#shortened.under(key);
      this.#longer.set(key, longer);
    }
    return longer;
  }

  marksOf(field: string | undefined): number {
    return this.#checked?.get(field ?? '') ?? 0;
  }

  /** Where the text is in one field of the value. Without a name, the field may be any. */
  read(name: string | undefined): Path[] {
    const { key, rest } = this;
    if (key === undefined) {
      if (name !== undefined && (this.marksOf(name) === SAFE || ABOUT_TEXT.test(name))) return [];
      if (!this.#inside || name === undefined || HOLDS_FIELDS.test(name)) return [this];
      return PROVIDERS_OWN.test(name) ? [] : [this.#inside];
    }
    if (key === KEY || key === ENCODED) return [];
    if (key === CONTENT) return [this];
    if (key === SERIALISED) return (rest as Path).read(name);
    if (key === name || key === ANY) return [rest as Path];
    if (name === undefined || (name.startsWith('-') && isIndex(key))) return [this, rest as Path];
    return isIndex(name) && !isIndex(key) ? [this] : [];
  }

  /** Where it is in what a loop over the value gives. */
  iterate(): Path[] {
    const { key, rest } = this;
    if (key === KEY) return [rest as Path];
    return key !== undefined && (key === ANY || isIndex(key)) ? [this, rest as Path] : [this];
  }
}
