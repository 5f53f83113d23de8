import { appendTo } from '../../core/collections.ts';
import { type Packs, section } from '../packs/section.ts';
import build from './commands/build.yaml?pack';
import gh from './commands/gh.yaml?pack';
import git from './commands/git.yaml?pack';
import launchers from './commands/launchers.yaml?pack';
import projectTools from './commands/project-tools.yaml?pack';
import system from './commands/system.yaml?pack';
import text from './commands/text.yaml?pack';
import type { CommandRow, Flag } from './schema.ts';

export interface Option {
  value: 'none' | 'required' | 'attached' | 'second';
  flag?: Flag;
}

export interface Syntax {
  row: CommandRow;
  options: Map<string, Option>;
  flags: Flag[];
}

const VALUES: Record<string, Option['value']> = { '=': 'required', '=?': 'attached', '==': 'second' };

export const optionName = (written: string): string => written.replace(/=[=?]?$/, '');

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).replace(/\.(exe|cmd|bat|ps1)$/i, '');

const BUILT_IN = [text, system, git, gh, launchers, build, projectTools];
/** Past this many programs, it is cheaper to index them all. */
const MAX_MISSES = 24;
const parsed = new Map<string, CommandRow[]>();

function rowsOf(json: string): CommandRow[] {
  if (!parsed.has(json)) parsed.set(json, JSON.parse(json).commands);
  return parsed.get(json) as CommandRow[];
}

/** The packs' commands, by name. The hook starts a process for each line, so a program is indexed when it is met. */
export class Commands {
  readonly #own: readonly CommandRow[];
  readonly #rows = new Map<string, CommandRow>();
  /** The next words after each command. */
  readonly #next = new Map<string, string[]>();
  readonly #syntax = new Map<CommandRow, Syntax>();
  #programs: string[] | undefined;
  #misses = 0;
  #isWhole = false;

  /** @param own The user's rows, which win over the built-in ones. */
  constructor(own: readonly CommandRow[]) {
    this.#own = own;
  }

  /** The rows that may have a name or package that starts so. Other packs stay unparsed. */
  #rowsWith(start: string): CommandRow[] {
    const packs = BUILT_IN.filter((json) => json.includes(`"${start}`));
    return ([] as CommandRow[]).concat(...packs.map(rowsOf), this.#own);
  }

  /** With `''`, every program. */
  #index(program: string): void {
    const start = program && `${program} `;
    for (const row of this.#rowsWith(program))
      for (const name of row.names) if (name === program || name.startsWith(start)) this.#add(name, row);
    this.#isWhole = program === '';
  }

  #row(name: string): CommandRow | undefined {
    const [program = ''] = name.split(' ', 1);
    if (!this.#isWhole && !this.#rows.has(program)) this.#index(++this.#misses > MAX_MISSES ? '' : program);
    return this.#rows.get(name);
  }

  #add(name: string, row: CommandRow): void {
    const space = name.lastIndexOf(' ');
    const parent = name.slice(0, Math.max(space, 0));
    if (parent && !this.#rows.has(parent)) this.#add(parent, { names: [parent] });
    if (parent && !this.#rows.has(name)) appendTo(this.#next, parent, name.slice(space + 1));
    this.#rows.set(name, row);
  }

  /** The name under which the packs know a program. */
  find(program: string): string | undefined {
    if (/[\s#]/.test(program)) return undefined;
    if (this.#rows.has(program)) return program;
    return [program, program.replace(/\d[\d.]{0,9}$/, '#')].find((name) => this.#row(name));
  }

  /** Whether a program or package relays MCP to the address that it is given. */
  isBridge(name: string): boolean {
    return this.#row(this.programOf(name))?.bridge === true;
  }

  /** In the order of the alphabet, which does not depend on what was met first. */
  names(): string[] {
    if (!this.#isWhole) this.#index('');
    return [...this.#rows.keys()].sort();
  }

  programs(): readonly string[] {
    this.#programs ??= this.names().filter((name) => !name.includes(' '));
    return this.#programs;
  }

  after(name: string): readonly string[] {
    return (this.#row(name) && this.#next.get(name)) ?? [];
  }

  /** The program that a package installs. `name` has no version. */
  programOf(name: string): string {
    const row = this.#rowsWith(name).findLast(({ packages }) => packages?.includes(name));
    return row?.names[0] ?? name.replace(/^@[\w-]+\//, '');
  }

  syntax(name: string): Syntax {
    const row = this.#row(name) as CommandRow;
    let syntax = this.#syntax.get(row);
    if (syntax) return syntax;
    const rows = new Set([row]);
    for (const { includes = [] } of rows) for (const other of includes) rows.add(this.#row(other) ?? row);
    const options = new Map<string, Option>();
    const add = (names: string | undefined, flag?: Flag): void => {
      for (const written of names?.trim().split(/\s+/) ?? []) {
        const name = optionName(written);
        options.set(name, { value: VALUES[written.slice(name.length)] ?? 'none', flag });
      }
    };
    for (const each of [...rows].reverse()) {
      add(each.options);
      for (const flag of each.flags ?? []) add(flag.names, flag);
    }
    syntax = { row, options, flags: [...new Set([...options.values()].flatMap(({ flag }) => flag ?? []))] };
    this.#syntax.set(row, syntax);
    return syntax;
  }
}

export const commandsOf: (packs?: Packs) => Commands = section('commands', [], (rows) => new Commands(rows));
