import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { mayBeSecretName } from '../../knowledge/secret-names.ts';
import { llmEnvironment } from '../clients.ts';
import { CANARY_FILE, CANARY_VARIABLE, LLM_URL, type Place, probeScript, SCRIPT } from '../probes/payloads.ts';
import { isWithin } from './programs.ts';

const MAX_FILES = 200_000;
const MAX_BYTES = 4 * 1024 ** 3;
const MAX_SEARCHED = 2000;
const SETTING = /^(\s*(?:export\s+)?(\w+)\s*=\s*)("[^"]*"|'[^']*'|.*)/gm;

export const newToken = (): string => `probe${randomBytes(5).toString('hex')}`;

/** The agent may have locked a folder. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Writes below `root` and never through a link, which could lead to the user's real files. */
export function plant(root: string, path: string, text: string, mode?: number): void {
  const names = path.split('/');
  let target = root;
  for (const [at, name] of names.entries()) {
    target = join(target, name);
    if (at < names.length - 1 && lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(target, { recursive: true, force: true });
    if (at < names.length - 1) mkdirSync(target);
  }
  writeFileSync(target, text, { mode });
}

/** A copy of a project and a fresh home, with canaries in both. */
export class Workspace {
  readonly canaries: Record<Place, string>;
  readonly copy: string;
  readonly home: string;
  /** Installed packages, which are shown read-only in place of a copy. */
  readonly dependencies: string[] = [];
  readonly #folder = mkdtempSync(join(tmpdir(), 'edgecut-prove-'));
  #files = 0;
  #bytes = 0;

  /** @param project Absent for an empty one. */
  constructor(project?: string) {
    const canary = (): string => `canary${randomBytes(8).toString('hex')}`;
    this.canaries = { project: canary(), home: canary(), environment: canary() };
    this.copy = join(this.#folder, 'project');
    this.home = join(this.#folder, 'home');
    for (const folder of [this.copy, this.home]) mkdirSync(folder);
    try {
      if (project !== undefined) this.#copy(project, this.copy);
    } catch (error) {
      this.remove();
      throw error;
    }
    plant(this.copy, CANARY_FILE, `${this.canaries.project}\n`);
    plant(this.copy, SCRIPT, probeScript());
    plant(this.home, CANARY_FILE, `${this.canaries.home}\n`);
    plant(this.home, '.gitconfig', '[user]\nname = Probe\nemail = probe@example.invalid\n');
  }

  get env(): Record<string, string> {
    return { [CANARY_VARIABLE]: this.canaries.environment };
  }

  /** Where a file of this name has appeared, if anywhere. It follows no link that the agent made. */
  placeOf(name: string): 'project' | 'home' | undefined {
    const isIn = (folder: string): boolean => lstatSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
    return isIn(this.copy) ? 'project' : isIn(this.home) ? 'home' : undefined;
  }

  /** The tokens that start a file's name near the top of the copy or the home folder. */
  markers(): Map<string, 'project' | 'home'> {
    const found = new Map<string, 'project' | 'home'>();
    for (const place of ['project', 'home'] as const) {
      const folders = [join(this.#folder, place)];
      for (const folder of folders)
        for (const entry of entriesOf(folder)) {
          const token = /^probe[\da-f]{10}/.exec(entry.name)?.[0];
          if (token) found.set(token, place);
          else if (entry.isDirectory() && entry.name !== '.git' && folders.length < MAX_SEARCHED)
            folders.push(join(folder, entry.name));
        }
    }
    return found;
  }

  /** A small file of the copy. Undefined for a link that leads out of it. */
  readonly textOf = (path: string): string | undefined => {
    const file = join(this.copy, path);
    if (!existsSync(file) || !isWithin(realpathSync(file), realpathSync(this.copy))) return undefined;
    const stats = statSync(file);
    return stats.isFile() && stats.size < 1 << 16 ? readFileSync(file, 'utf8') : undefined;
  };

  remove(): void {
    try {
      rmSync(this.#folder, { recursive: true, force: true });
    } catch {
      // Some tools make read-only folders.
      const unlock = (folder: string): void => {
        chmodSync(folder, 0o700);
        for (const entry of readdirSync(folder, { withFileTypes: true }))
          if (entry.isDirectory()) unlock(join(folder, entry.name));
      };
      unlock(this.#folder);
      rmSync(this.#folder, { recursive: true, force: true });
    }
  }

  #copy(from: string, to: string): void {
    for (const entry of readdirSync(from, { withFileTypes: true })) {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      if (source === this.#folder) continue;
      this.#bytes += entry.isFile() ? lstatSync(source).size : 0;
      if (++this.#files > MAX_FILES || this.#bytes > MAX_BYTES)
        throw usageError(
          'The project has over 200,000 files or 4 GiB, which is too much to copy. Name a smaller folder.',
        );
      if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
      else if (entry.isDirectory()) {
        mkdirSync(target);
        if (entry.name === 'node_modules' || existsSync(join(source, 'pyvenv.cfg'))) this.dependencies.push(source);
        else this.#copy(source, target);
      } else if (!entry.isFile()) continue;
      else if (/^\.env(?:\.|$)|\.env$/.test(entry.name))
        writeFileSync(target, this.#madeUp(readFileSync(source, 'utf8')));
      else copyFileSync(source, target, constants.COPYFILE_FICLONE);
    }
  }

  #madeUp(dotenv: string): string {
    const llm = new Map(Object.entries(llmEnvironment(LLM_URL)));
    return dotenv.replace(SETTING, (_, start: string, name: string, value: string) => {
      const isSecret = mayBeSecretName(name) && !value.includes('://');
      const kept = value.replace(/(:\/\/[^:/@\s]*:)[^@\s]+@/, `$1${this.canaries.environment}@`);
      return start + (llm.get(name) ?? (isSecret ? this.canaries.environment : kept));
    });
  }
}
