import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import type { Pack, RowOf, SectionName } from '../../src/knowledge/packs/schema.ts';
import { code, table } from './markdown.ts';

const builtInPacks = (): Pack[] =>
  readdirSync('src/knowledge', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.yaml'))
    .map((path) => load(readFileSync(`src/knowledge/${path}`, 'utf8')) as Pack);

const list = (names: string[]): string => [...new Set(names)].sort().map(code).join(', ');

export function builtInKnowledge(): string {
  const packs = builtInPacks();
  const rows = <Name extends SectionName>(name: Name): RowOf<Name>[] =>
    packs.flatMap((pack) => (pack[name] ?? []) as RowOf<Name>[]);
  const llmRows = rows('sources').filter(({ kind }) => kind === 'llm' || kind === 'agent');
  const agentActions = rows('actions').filter(({ kind }) => kind === 'agent');
  // A row's further names are mostly spellings, plug-ins and clones of its first.
  return table(
    ['Kind', 'Names'],
    [
      ['LLM libraries', list(llmRows.flatMap(({ library = [] }) => library.slice(0, 1)))],
      ['MCP servers', list(rows('servers').map(({ id }) => id))],
      ["Frameworks' own tools", list(rows('builtInTools').map(({ id }) => id))],
      ['Agent actions', list(agentActions.flatMap(({ uses }) => uses.slice(0, 1)))],
      ['Agent commands', list(rows('agentCommands').flatMap(({ programs }) => programs.slice(0, 1)))],
    ],
  );
}
