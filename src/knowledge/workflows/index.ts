import { escapeRegExp } from '../../guards/escape.ts';
import type { RowOf } from '../packs/schema.ts';
import { section } from '../packs/section.ts';
import actionsPack from './actions.yaml?pack';
import agentsPack from './agents.yaml?pack';
import eventsPack from './events.yaml?pack';

export type KnownAction = RowOf<'actions'>;
export type AgentCommand = RowOf<'agentCommands'>;

const asPattern = (name: string): string => name.split('*').map(escapeRegExp).join('.*');

/** Finds the last row that has a fitting name, whatever its letter case. */
function finder<Row>(
  rows: readonly Row[],
  namesOf: (row: Row) => readonly string[],
): (name: string) => Row | undefined {
  const exact = new Map<string, number>();
  const patterns: [RegExp, number][] = [];
  for (const [at, row] of rows.entries()) {
    const names = namesOf(row).map((name) => name.toLowerCase());
    for (const name of names) exact.set(name, at);
    const open = names.filter((name) => name.includes('*'));
    if (open.length > 0) patterns.push([new RegExp(`^(?:${open.map(asPattern).join('|')})$`), at]);
  }
  const found = new Map<string, Row | undefined>();
  return (written) => {
    if (!found.has(written)) {
      const name = written.slice(0, 250).toLowerCase();
      const named = exact.get(name) ?? -1;
      found.set(written, rows[patterns.findLast(([pattern, at]) => at > named && pattern.test(name))?.[1] ?? named]);
    }
    return found.get(written);
  };
}

export const actions = section('actions', [actionsPack, agentsPack], (rows) => finder(rows, ({ uses }) => uses));

function signOf({ programs, task }: AgentCommand): string {
  const words = task?.map((phrase) => escapeRegExp(phrase.split(/[ *]/)[0] ?? '')).join('|');
  const tail = words ? `\\s+(?:\\$|[^]{0,300}?(?<![\\w-])(?:${words})\\b)` : '(?![\\w./:-])';
  const names = `(?:${programs.map(asPattern).join('|')})`;
  // The name comes before the look behind it, which is faster.
  return `${names}(?<=(?:(?<![\\w.-])|\\\\n)${names})(?:@\\S+)?${tail}`;
}

export const agentCommands = section('agentCommands', [agentsPack], (rows) => ({
  find: finder(rows, ({ programs }) => programs),
  /** Matches a text that may give one of them a task. */
  sign: new RegExp(rows.map(signOf).join('|')),
}));

export const events = section('events', [eventsPack], (rows) => ({
  byName: new Map(rows.flatMap((row) => row.events.map((name) => [name, row] as const))),
  objects: new Set(rows.flatMap(({ objects = [] }) => objects)),
}));

export const eventFields = section('eventFields', [eventsPack], (rows) => finder(rows, ({ fields }) => fields));
