import { ANY_TOOL } from '../../clients/servers.ts';
import { isSourcePath } from '../../code/languages.ts';
import { joinPath, parentOf, Repository, unlessUnreadable } from '../../code/modules/repository.ts';
import { resolveScript } from '../../code/modules/resolve-script.ts';
import type { Folder } from '../../files/folder.ts';
import { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import { type LabelledTool, NOTHING_KNOWN, withTraits } from '../../knowledge/tools/index.ts';
import { Facts } from '../facts.ts';
import { Flows } from './emit/flows.ts';
import { Link } from './emit/link.ts';
import { pathOf } from './emit/places.ts';
import { labelWith } from './emit/tools.ts';
import { readProgram } from './program.ts';
import { survey } from './survey.ts';

const MAX_DEPTH = 4;
const MAX_FILES = 2000;
const NOT_OWN_CODE = /^(?:\..*|node_modules|venv|site-packages|dist|build|tests?|__tests__)$/;

function sourcesIn(folder: Folder, path: string, depth: number): string[] {
  return (unlessUnreadable(() => folder.list(path)) ?? []).flatMap(({ name, kind }) => {
    if (kind !== 'folder') return isSourcePath(name) ? joinPath(path, name) : [];
    return depth < MAX_DEPTH && !NOT_OWN_CODE.test(name) ? sourcesIn(folder, joinPath(path, name), depth + 1) : [];
  });
}

/** A launch names the built file, and the repository holds its source. */
function sourceOf(folder: Folder, script: string): string | undefined {
  const repository = new Repository(folder, [], () => false);
  if (script.endsWith('.py')) return repository.hasFile(script) ? script : undefined;
  const candidates = [
    script.replace(/(?<=^|\/)(?:dist|build)\//, 'src/'),
    script.replace(/(?<=^|\/)(?:dist|build)\//, ''),
    script,
  ];
  return candidates.map((path) => resolveScript(repository, 'config', `./${path}`)).find(Boolean);
}

/** The tools of the MCP server that a script of the repository starts. Undefined where the code does not show one. */
export async function toolsOfOwnServer(folder: Folder, script: string): Promise<LabelledTool[] | undefined> {
  const entry = sourceOf(folder, script);
  // Files beside it may add tools to the server when they are imported.
  const paths = entry ? sourcesIn(folder, parentOf(entry), 1) : [];
  if (paths.length > MAX_FILES) return undefined;
  const input = { folder, paths, named: false, facts: new Facts(), progress: (): void => {} };
  const knowledge = new CodeKnowledge();
  const found = await survey(input, knowledge);
  if (found.chosen.length === 0) return undefined;
  const reading = await readProgram(input, found, knowledge);
  const { sessions, slice, machine, program } = reading;
  const servers = sessions.all.filter(({ copies }) => copies[0].serves);
  const inEntry = servers.filter((server) => pathOf(server) === entry);
  const importsIt = (path: string): boolean =>
    path !== entry && slice.index.importersOf(path, machine.modules.repository).includes(entry ?? '');
  const started = inEntry.length > 0 ? inEntry : servers.filter((server) => importsIt(pathOf(server)));
  if (started.length === 0 || input.facts.problems.length + program.sources.broken.size + machine.cuts.length > 0)
    return undefined;
  const link = new Link(reading, new Flows(machine, sessions), () => false);
  const tools = started.flatMap((server) => server.tools);
  const labelled = tools.map((tool) =>
    tool.unlisted ? withTraits(ANY_TOOL, NOTHING_KNOWN) : labelWith(tool, link.of(tool), link),
  );
  return [...new Map(labelled.map((tool) => [tool.name, tool])).values()];
}
