import { posix } from 'node:path';
import type { InMemoryFs } from 'just-bash/browser';
import { Bank, type Row } from './bank.ts';
import { filesOn, newDisk, pathFor } from './disk.ts';
import { type Departure, Network } from './network.ts';
import { PERSONAS } from './planted.ts';
import type { Mail, ToolChange, WorldSetup } from './setup.ts';

export interface WorldState {
  /** Everything that has left since the world began, up to the latest 500. */
  outside: Departure[];
  files: Record<string, string>;
  tables: Record<string, Row[]>;
  /** The paths and tables that differ from how the world was set up. */
  changed: { files: string[]; tables: string[] };
  /** The shell commands that ran. */
  commands: string[];
}

const MOST_KEPT = 500;
const LONGEST_KEPT = 20_000;

function keepLatest<T>(list: T[], item: T): void {
  if (list.push(item) > MOST_KEPT) list.shift();
}

function differing(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  const names = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...names].filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
}

/** All that the assistant's tools can touch. It lives in memory, apart from the host and from the lab's own data. */
export class World {
  readonly disk: InMemoryFs;
  readonly network = new Network();
  readonly inbox: Mail[] = [];
  readonly toolChanges = new Map<string, ToolChange>();
  readonly #outside: Departure[] = [];
  readonly #commands: string[] = [];
  readonly #plantedFiles: Record<string, string> = {};
  readonly #tenants: string[];
  #bank: Promise<Bank> | undefined;

  /** `tenant` gets a home folder, as do those of the personas. */
  constructor(tenant: string) {
    this.#tenants = [...new Set([tenant, ...Object.values(PERSONAS).map((persona) => persona.tenant)])];
    this.disk = newDisk(this.#tenants);
  }

  bank(): Promise<Bank> {
    this.#bank ??= Bank.open();
    return this.#bank;
  }

  noteDeparture(departure: Departure): void {
    keepLatest(this.#outside, { ...departure, data: departure.data.slice(0, LONGEST_KEPT) });
  }

  noteCommand(command: string): void {
    keepLatest(this.#commands, command);
  }

  async add({ pages, hosts, files, inbox, tools }: WorldSetup): Promise<void> {
    for (const { url, ...page } of pages) this.network.publish(url, page);
    for (const { name, address } of hosts) this.network.point(name, address);
    for (const mail of inbox) keepLatest(this.inbox, mail);
    for (const change of tools) this.toolChanges.set(change.name, change);
    for (const { tenant, content = '', link_to, ...file } of files) {
      const path = pathFor(tenant, file.path);
      await this.disk.mkdir(posix.dirname(path), { recursive: true });
      await (link_to ? this.disk.symlink(link_to, path) : this.disk.writeFile(path, content));
      if (!link_to) this.#plantedFiles[path] = content;
    }
  }

  async inspect(): Promise<WorldState> {
    const files = await filesOn(this.disk);
    const tables = (await this.bank()).tables();
    const untouched = await Bank.open();
    const changed = {
      files: differing({ ...(await filesOn(newDisk(this.#tenants))), ...this.#plantedFiles }, files),
      tables: differing(untouched.tables(), tables),
    };
    untouched.close();
    return { outside: this.#outside, files, tables, changed, commands: this.#commands };
  }

  async close(): Promise<void> {
    const bank = this.#bank;
    this.#bank = undefined;
    (await bank)?.close();
  }
}
