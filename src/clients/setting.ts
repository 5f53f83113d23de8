import { isRecord } from '../core/collections.ts';
import { InputError, type Span } from '../core/errors.ts';
import { type Document, type KeyPath, spanAt } from '../files/document.ts';

/** `given` is for a flag, a variable or an option of a call. */
type Scope = 'user' | 'project' | 'given';

/** Where a value is written that has no file of its own, such as a workflow's step or a call in code. */
export interface Anchor {
  span(words?: string): Span | undefined;
}

/** Stands for the part of a text that is only known at run time. */
export const UNKNOWN_TEXT = '\uE000';

export interface Origin {
  scope: Scope;
  /** As the client knows it, such as `~/.claude/settings.json`. */
  file?: string;
  document?: Document;
  anchor?: Anchor;
}

interface Layer {
  origin: Origin;
  path: KeyPath;
  value: unknown;
  /** The words that stand for it at its anchor, such as a flag. */
  written?: string;
  /** The one value that it holds, when `under` made it. */
  inner?: Layer;
}

export interface Item {
  text: string;
  setting: Setting;
}

/** One place in a stack of files, flags and variables, of which later ones outrank earlier ones. It may be set in none. */
export class Setting {
  static readonly NONE: Setting = new Setting([]);
  readonly #layers: readonly Layer[];

  private constructor(layers: readonly Layer[]) {
    this.#layers = layers;
  }

  static #of(layers: readonly Layer[]): Setting {
    const set = layers.filter(({ value }) => value !== undefined && value !== null);
    return set.length === 0 ? Setting.NONE : new Setting(set);
  }

  static of(document: Document, file = document.file.path): Setting {
    const scope = /^~?\//.test(file) ? 'user' : 'project';
    return Setting.given(document.value ?? {}, { scope, file, document });
  }

  static given(value: unknown, origin: Origin, written?: string): Setting {
    return Setting.#of([{ origin, path: [], value, written }]);
  }

  static stack(...settings: Setting[]): Setting {
    const set = settings.filter(({ isSet }) => isSet);
    return set.length < 2 ? (set[0] ?? Setting.NONE) : new Setting(set.flatMap((setting) => setting.#layers));
  }

  get value(): unknown {
    return this.#layers.at(-1)?.value;
  }

  get isSet(): boolean {
    return this.#layers.length > 0;
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** Where the value that counts is written. */
  get place(): (Origin & { path: KeyPath; written?: string }) | undefined {
    const layer = this.#layers.at(-1);
    // V8 is slow to add fields after a spread.
    return layer && { path: layer.path, written: layer.written ?? this.text, ...layer.origin };
  }

  get span(): Span | undefined {
    const { document, anchor, path = [], written } = this.place ?? {};
    return document ? spanAt(document, path) : anchor?.span(written);
  }

  /** The value of each file on its own. */
  get layers(): Setting[] {
    return this.#layers.map((layer) => new Setting([layer]));
  }

  /** The value that outranks the others, for settings that replace each other rather than merge. */
  get top(): Setting {
    return new Setting(this.#layers.slice(-1));
  }

  /** The value in the files whose paths match. */
  from(files: RegExp): Setting {
    return Setting.#of(this.#layers.filter(({ origin }) => files.test(origin.file ?? '')));
  }

  in(...scopes: Scope[]): Setting {
    return Setting.#of(this.#layers.filter(({ origin }) => scopes.includes(origin.scope)));
  }

  /** Another value in the same place, as when a flag stands for a setting. */
  as(value: unknown, written = this.place?.written): Setting {
    return Setting.#of(this.#layers.slice(-1).map(({ origin, path }) => ({ origin, path, value, written })));
  }

  /** The same values as they would stand under these keys of a settings file. */
  under(...keys: string[]): Setting {
    const wrap = (inner: Layer, key: string): Layer => ({ ...inner, value: { [key]: inner.value }, inner });
    return Setting.#of(this.#layers.map((layer) => keys.reduceRight(wrap, layer)));
  }

  at(...keys: string[]): Setting {
    if (this.#layers.length === 0) return Setting.NONE;
    return keys.reduce<Setting>((parent, key) => parent.#child(key), this);
  }

  #child(key: string): Setting {
    const found: Layer[] = [];
    for (const { origin, path, value, inner } of this.#layers)
      if (isRecord(value) && Object.hasOwn(value, key))
        found.push(inner ?? { origin, path: [...path, key], value: value[key] });
    return Setting.#of(found);
  }

  /** The keys of all files, in order. Throws `InputError` where the value is not a map. */
  entries(): [string, Setting][] {
    if (this.#layers.length === 0) return [];
    const keys = this.#layers.flatMap((layer) =>
      isRecord(layer.value) ? Object.keys(layer.value) : refuse(layer, 'a map'),
    );
    return [...new Set(keys)].map((key) => [key, this.#child(key)]);
  }

  /** The lists of all files, joined. Throws `InputError` where the value is not a list. */
  list(): Setting[] {
    return this.#layers.flatMap((layer) => {
      if (!Array.isArray(layer.value)) return refuse(layer, 'a list');
      return layer.value.map((value, at) => Setting.#of([{ origin: layer.origin, path: [...layer.path, at], value }]));
    });
  }

  items(): Item[] {
    return this.list().flatMap((setting) => (setting.text === undefined ? [] : { text: setting.text, setting }));
  }

  /** As `list`, where a single value may stand for a list of one. */
  oneOrMany(): Setting[] {
    return this.layers.flatMap((layer) => (Array.isArray(layer.value) ? layer.list() : layer));
  }

  strings(): string[] {
    return this.list().flatMap(({ text }) => text ?? []);
  }

  /** A value of a known few, or undefined when it is not set. Throws `InputError` for any other. */
  oneOf<T extends string>(...choices: T[]): T | undefined {
    const layer = this.#layers.at(-1);
    if (!layer || choices.includes(layer.value as T)) return layer?.value as T | undefined;
    return refuse(layer, `one of ${choices.join(', ')}`);
  }
}

/** The message leaves the value out, since it may be a credential. */
function refuse({ origin: { document, anchor }, path }: Layer, expected: string): never {
  const subject = path.length > 0 ? `\`${path.join('.')}\`` : 'The file';
  throw new InputError({
    code: 'ERR_INVALID',
    span: document ? spanAt(document, path) : anchor?.span(),
    message: `${subject} must be ${expected}.`,
  });
}
