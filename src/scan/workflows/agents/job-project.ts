import { posix } from 'node:path';
import { Project, parseLoosely, parseSettings } from '../../../clients/project.ts';
import { type Anchor, Setting } from '../../../clients/setting.ts';
import { remembered } from '../../../core/collections.ts';
import type { Span } from '../../../core/errors.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { isInside, locate, WORKSPACE } from '../runner/files.ts';
import type { Step } from '../runner/state.ts';
import type { Place } from '../syntax/place.ts';
import type { Repository } from '../syntax/repository.ts';
import { HOLE } from '../values/value.ts';

export class PlaceAnchor implements Anchor {
  readonly place: Place;

  constructor(place: Place) {
    this.place = place;
  }

  span(words?: string): Span {
    return (words ? this.place.at(words) : this.place).span();
  }
}

/** A value that a step gives to a client. */
export const givenAt = (value: unknown, place: Place): Setting =>
  Setting.given(value, { scope: 'given', anchor: new PlaceAnchor(place) });

const listings = new WeakMap<Repository, Map<string, string[]>>();

/** A job's disk as a client sees it from its working folder: what steps wrote, and else the repository. */
export class JobProject extends Project {
  /** The settings that an action writes before it starts the client. */
  readonly overlay = new Map<string, Setting>();
  readonly #step: Step;
  readonly folder: string;
  readonly #renamed: (path: string) => string;

  /** `renamed` is for a client whose files lie elsewhere than usual. */
  constructor(step: Step, folder = WORKSPACE, renamed = (path: string): string => path) {
    const { folder: files, facts, packs } = step.job.run.repository;
    super({ folder: files, facts, packs }, '');
    this.#step = step;
    this.folder = folder;
    this.#renamed = renamed;
  }

  #absolute(path: string): string {
    return locate(this.#renamed(path), this.folder);
  }

  /** A file that a flag names is taken to be the repository's, even where no checkout is in sight. */
  #inRepository(path: string): string | undefined {
    const absolute = this.#absolute(path);
    return (
      this.#step.job.files.inRepository(absolute) ??
      (isInside(absolute, WORKSPACE) ? posix.relative(WORKSPACE, absolute) : undefined)
    );
  }

  override resolve(written: string): string | undefined {
    return written.includes(HOLE)
      ? undefined
      : (super.resolve(written) ?? (written.includes('$') ? undefined : written));
  }

  override file(path: string): SourceFile | undefined {
    const { files, run } = this.#step.job;
    const written = files.written.get(this.#absolute(path));
    if (written) return new SourceFile(path, written.text);
    const name = this.#inRepository(path);
    return name ? run.repository.read(name) : undefined;
  }

  override has(path: string): boolean {
    const { files, run } = this.#step.job;
    const absolute = this.#absolute(path);
    if (this.overlay.has(path) || files.written.has(absolute)) return true;
    const name = files.inRepository(absolute);
    return !!name && run.repository.read(name) !== undefined;
  }

  override read(path: string): Setting | undefined {
    const text = this.#step.job.files.written.get(this.#absolute(path))?.text;
    if (this.overlay.has(path) || text === undefined) return this.overlay.get(path) ?? super.read(path);
    // What cannot be told of a step's file may be anything.
    const value = /\.jsonc?$/.test(path)
      ? parseLoosely(text)
      : parseSettings(new SourceFile(path, text.replace(/^\uE000$/gm, ''))).value;
    return this.written(path, value, this.#step.place);
  }

  /** The settings in a file that a step makes. */
  written(path: string, value: unknown, place: Place): Setting | undefined {
    const scope = /^~?\//.test(path) ? 'user' : 'project';
    return value ? Setting.given(value, { scope, file: path, anchor: new PlaceAnchor(place) }) : undefined;
  }

  override filesIn(path: string, depth: number): string[] {
    const { files, run } = this.#step.job;
    const [folder, { repository }] = [this.#absolute(path), run];
    const written: string[] = [];
    files.written.forEach((_, each) => {
      if (each !== folder && isInside(each, folder)) written.push(each.slice(folder.length));
    });
    const name = files.inRepository(folder);
    if (!name && written.length === 0) return [];
    const known = remembered(listings, repository, () => new Map());
    const list = (): string[] => {
      const top = repository.root + name;
      return new Project(this.context, '').filesIn(top, depth).map((each) => each.slice(top.length));
    };
    return [...new Set([...(name ? remembered(known, name, list) : []), ...written])].map((rest) => path + rest);
  }

  override assume(sentence: string): void {
    this.#step.assume(sentence);
  }
}
