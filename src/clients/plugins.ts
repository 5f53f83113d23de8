import { posix } from 'node:path';
import { isRecord } from '../core/collections.ts';
import type { Project } from './project.ts';

export interface Plugin {
  /** Its hooks, skills, commands and subagents. */
  files: string[];
  /** The files that list its MCP servers, other than `.mcp.json`. */
  serverLists: string[];
}

const USUAL_FILES = [
  'hooks/hooks.json',
  'commands/**.md',
  'commands/**.toml',
  'agents/**.md',
  'skills/**/SKILL.md',
  'SKILL.md',
];
const NAMED_FILES = { hooks: '*.json', commands: '**.md', agents: '**.md', skills: '**SKILL.md' };

/** The files in a plugin's usual places, and those that its manifests name. `root` is empty or ends in a slash. */
export function readPlugin(root: string, manifests: readonly string[], project: Project): Plugin {
  const files = USUAL_FILES.flatMap((pattern) => project.find(root + pattern));
  const serverLists: string[] = [];
  for (const path of manifests) {
    const manifest = project.context.facts.attempt(() => project.read(path));
    const named = (key: string): string[] =>
      (manifest?.at(key).oneOrMany() ?? []).flatMap(({ text }) => {
        const inside = text && posix.normalize(text.replace(/^\$\{?(?:\w+_PLUGIN_ROOT|extensionPath)\}?/, '.'));
        return inside && !/^(?:\.\.|[/~$])/.test(inside) ? posix.join(root, inside).replace(/\/$/, '') : [];
      });
    for (const [key, pattern] of Object.entries(NAMED_FILES))
      for (const each of named(key))
        files.push(...project.find(/\.(md|json)$/.test(each) ? each : posix.join(each, pattern)));
    serverLists.push(...named('mcpServers').filter((list) => list !== `${root}.mcp.json`));
    if (isRecord(manifest?.at('hooks').value)) files.push(path);
    if (isRecord(manifest?.at('mcpServers').value)) serverLists.push(path);
  }
  return { files: [...new Set(files)], serverLists };
}
