import { posix } from 'node:path';
import { appendTo, remembered } from '../../../core/collections.ts';
import { InputError } from '../../../core/errors.ts';
import type { Document } from '../../../files/document.ts';
import type { Folder } from '../../../files/folder.ts';
import { parseJson } from '../../../files/json.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { parseYaml } from '../../../files/yaml.ts';
import type { ScanContext } from '../../scanner.ts';
import { Place } from './place.ts';
import {
  type Mapping,
  mapping,
  readSteps,
  readWorkflow,
  type StepDefinition,
  strings,
  type Workflow,
} from './workflow.ts';

export interface Action {
  top: Mapping;
  place: Place;
  /** Undefined for an action that is not composite. */
  steps?: StepDefinition[];
}

/** The folder of an action, or the file of a reusable workflow. */
export interface Reference {
  repository: Repository;
  path: string;
}

/** The labels of an issue form, or of a template's front matter. The rest of the file may be broken. */
function labelsIn({ path, text }: SourceFile): unknown {
  const head = path.endsWith('.md') ? (/^---\r?\n.*?\n(?=---)/s.exec(text)?.[0] ?? '') : text;
  const entry = /^["']?labels["']?:.*(?:\r?\n(?:[ \t#\]-].*)?)*/m.exec(head);
  if (!entry) return unlessBroken(() => mapping(parseYaml(new SourceFile(path, head)).value).labels);
  // Earlier lines are blanked, so that a fault keeps its place.
  const own = head.slice(0, entry.index).replace(/[^\r\n]/g, ' ') + entry[0];
  return mapping(parseYaml(new SourceFile(path, own)).value).labels;
}

const clonedFiles = new WeakSet<SourceFile>();

/** Whether a place is in a clone of another repository, which a report cannot point to and a fix cannot edit. */
export const isInClone = ({ document }: Place): boolean => clonedFiles.has(document.file);

const PLAIN_NAME = /^name: +["']?([^\s"'\\#&*|>!][^\r\n"'\\#]*?)["']?\r?\n(?! +[^\s#])/m;
const REMOTE = /^([\w.-]+)\/([\w.-]+)(?:\/([^@]*))?@/;

export type RepositoryContext = Pick<ScanContext, 'folder' | 'actions' | 'facts' | 'repository' | 'packs'>;

/** The workflows of one repository, and the other files that they lead to. Each is read when it is first asked for. */
export class Repository {
  readonly settings: ScanContext['repository'];
  readonly packs: ScanContext['packs'];
  readonly folder: Folder;
  /** Its path in `folder`: empty, or with a slash at its end. */
  readonly root: string;
  /** The paths of the workflows that are checked. */
  readonly paths: string[] = [];
  readonly #context: RepositoryContext;
  /** For a clone: the repository that is checked. */
  readonly #home: Repository | undefined;
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #texts = new Map<string, string | undefined>();
  readonly #documents = new Map<SourceFile, Document | undefined>();
  readonly #workflows = new Map<string, Workflow | undefined>();
  readonly #actions = new Map<string, Action | undefined>();
  readonly #clones = new Map<string, Repository | undefined>();
  #byName: Map<string, string[]> | undefined;
  #followers: Map<string, string[]> | undefined;
  #names: string[] | undefined;
  #formLabels: string[] | undefined;

  constructor(context: RepositoryContext, root: string, home?: Repository) {
    this.settings = context.repository;
    this.packs = context.packs;
    this.folder = (home && context.actions) ?? context.folder;
    this.root = root;
    this.#context = context;
    this.#home = home;
  }

  /** The facts of the workflow that is being read. */
  get facts(): ScanContext['facts'] {
    return this.#context.facts;
  }

  /** Takes a path from the repository's root. */
  read(path: string): SourceFile | undefined {
    return remembered(this.#files, path, () => {
      const inside = posix.normalize(path);
      if (inside !== path) return this.read(inside);
      if (/^(?:\/|\.\.|\.$)|[\0\n*]/.test(inside) || inside.length > 250) return undefined;
      const file = this.facts.attempt(() => this.folder.read(this.root + inside));
      if (file && this.#home) clonedFiles.add(file);
      return file;
    });
  }

  /** The text of a file that may be of no interest, and so may be binary. */
  peek(path: string): string | undefined {
    return remembered(this.#texts, path, () =>
      path.includes('..') ? undefined : unlessBroken(() => this.folder.read(this.root + posix.normalize(path))?.text),
    );
  }

  json(path: string): Document | undefined {
    const file = this.read(path);
    return (
      file &&
      remembered(this.#documents, file, () => this.facts.attempt(() => parseJson(file, { duplicateKeys: 'last' })))
    );
  }

  #parse<T>(file: SourceFile | undefined, parse: (file: SourceFile) => T): T | undefined {
    if (file && !this.#home) this.facts.checked(file.path);
    return file && this.facts.attempt(() => parse(file));
  }

  workflow(path: string): Workflow | undefined {
    return remembered(this.#workflows, path, () => this.#parse(this.read(path), readWorkflow));
  }

  /** Drops a workflow's document, unless others are likely to need it. */
  forget(path: string): void {
    if (this.#workflows.get(path)?.triggers.has('workflow_call') === false) this.#workflows.delete(path);
  }

  /** A checked workflow that another one leads to. If it is broken, it is reported in its own turn. */
  other(path: string): Workflow | undefined {
    const file = this.read(path);
    return file && unlessBroken(() => remembered(this.#workflows, path, () => readWorkflow(file)));
  }

  #index(keysOf: (path: string, text: string) => string[]): Map<string, string[]> {
    const paths = new Map<string, string[]>();
    for (const path of this.paths)
      for (const key of keysOf(path, this.read(path)?.text ?? '')) appendTo(paths, key, path);
    return paths;
  }

  named(name: string): Workflow[] {
    // A plain name is read from its line, so that most workflows need not be parsed.
    this.#byName ??= this.#index((path, text) => [PLAIN_NAME.exec(text)?.[1] ?? this.other(path)?.name ?? '']);
    return this.#byName.get(name)?.flatMap((path) => this.other(path) ?? []) ?? [];
  }

  /** The workflows that `workflow_run` starts after this one. */
  followers({ name }: Workflow): Workflow[] {
    this.#followers ??= this.#index((path, text) =>
      text.includes('workflow_run') ? strings(this.other(path)?.triggers.get('workflow_run')?.workflows) : [],
    );
    return this.#followers.get(name)?.flatMap((path) => this.other(path) ?? []) ?? [];
  }

  actionFile(folder: string): SourceFile | undefined {
    return this.read(`${folder || '.'}/action.yml`) ?? this.read(`${folder || '.'}/action.yaml`);
  }

  action(folder: string): Action | undefined {
    return remembered(this.#actions, folder, () =>
      this.#parse(this.actionFile(folder), (file) => {
        const place = new Place(parseYaml(file));
        const top = mapping(place.document.value);
        const { using, steps } = mapping(top.runs);
        return {
          top,
          place,
          steps: using === 'composite' ? readSteps(steps, place.child('runs', 'steps')) : undefined,
        };
      }),
    );
  }

  /** The file that defines an action or a reusable workflow. */
  definition(path: string): SourceFile | undefined {
    if (!/\.ya?ml$/.test(path)) return this.actionFile(path);
    const file = this.read(path);
    return file?.text.includes('workflow_call') ? file : undefined;
  }

  /** Where a `uses` in one of its files leads, if that is here or among the clones. */
  resolve(uses: string, from?: SourceFile): Reference | undefined {
    if (/^[.$]\//.test(uses)) return { repository: this, path: posix.normalize(uses.slice(2)) };
    const [, owner, name, path = ''] = REMOTE.exec(uses.trim()) ?? [];
    if (!owner || !name) return undefined;
    const home = this.#home ?? this;
    const clone = home.#clone(owner.toLowerCase(), name.toLowerCase());
    const isOwn = (): boolean =>
      home.#mayBe(owner.toLowerCase(), name.toLowerCase(), path !== '') && (home.definition(path) ?? from) !== from;
    if (clone?.definition(path)) return { repository: clone, path };
    return isOwn() ? { repository: home, path } : undefined;
  }

  /** A fork or a renamed repository keeps half of its name, so half will do for a path that is here too. */
  #mayBe(owner: string, name: string, hasPath: boolean): boolean {
    if (this.settings.name) return this.settings.name.toLowerCase() === `${owner}/${name}`;
    this.#names ??= Array.from(
      this.read('.git/config')?.text.matchAll(/^\s*url = .*github\.com[:/](\S+?)(?:\.git)?\s*$/gm) ?? [],
      ([, found = '']) => found.toLowerCase(),
    );
    if (!hasPath) return this.#names.includes(`${owner}/${name}`);
    return (
      this.#names.length === 0 || this.#names.some((own) => own.startsWith(`${owner}/`) || own.endsWith(`/${name}`))
    );
  }

  isCloned(path: string): boolean {
    return [...this.#clones.values()].some((clone) => clone && path.startsWith(clone.root));
  }

  /** Clones lie at `OWNER/NAME` or at `NAME`, in any letter case. */
  #clone(owner: string, name: string): Repository | undefined {
    const { actions } = this.#context;
    if (!actions) return undefined;
    const find = (folder: string, wanted: string): string | undefined =>
      actions.list(folder).find((entry) => entry.name.toLowerCase() === wanted)?.name;
    return remembered(this.#clones, `${owner}/${name}`, () => {
      const above = find('', owner);
      const below = above && find(above, name);
      const root = below ? `${above}/${below}` : find('', name);
      return root ? new Repository(this.#context, `${root}/`, this) : undefined;
    });
  }

  /** The labels that anyone can put on a new issue, by choosing a form or a template. */
  formLabels(): string[] {
    const forms = '.github/ISSUE_TEMPLATE';
    this.#formLabels ??= this.folder.list(this.root + forms).flatMap(({ name, kind }) => {
      const file = kind !== 'folder' && /\.(?:ya?ml|md)$/.test(name) ? this.read(`${forms}/${name}`) : undefined;
      if (!file) return [];
      const labels = this.facts.attempt(() => labelsIn(file));
      return strings(labels).flatMap((list) => list.split(',').flatMap((label) => label.trim() || []));
    });
    return this.#formLabels;
  }
}

function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
