import { MANIFEST, type Role, roleOf } from '../../clients/locations.ts';
import { type Plugin, readPlugin } from '../../clients/plugins.ts';
import { type ConfigContext, Project } from '../../clients/project.ts';

/** A plugin, or a folder of skills. It is no project: it joins whichever agent installs it. */
export interface Extension extends Plugin {
  kind: 'Plugin' | 'Skills';
  root: string;
}

export const isSkill = (path: string): boolean => path === 'SKILL.md' || path.endsWith('/SKILL.md');

/** A plugin's subagents cannot choose a mode, hooks or servers, so they are instructions alone. */
export function roleInExtension(path: string, root: string): Role | undefined {
  if (path.endsWith('.json')) return 'hooks';
  return roleOf(path.slice(root.length)) === 'subagent' ? undefined : 'skill';
}

/** The plugins among some paths, and the skills that belong to none of them. */
export function findExtensions(paths: readonly string[], context: ConfigContext): Extension[] {
  const manifests = new Map<string, string[]>();
  const at = (root: string): string[] => manifests.get(root) ?? (manifests.set(root, []).get(root) as string[]);
  for (const path of paths) {
    const root = MANIFEST.exec(path)?.[1];
    if (root === undefined) continue;
    if (!path.endsWith('marketplace.json')) {
      at(root).push(path);
      continue;
    }
    // A marketplace may list a plugin that has no manifest of its own.
    const project = new Project(context, root);
    for (const entry of context.facts
      .attempt(() => project.read(path))
      ?.at('plugins')
      .oneOrMany() ?? []) {
      const source = entry.at('source').text;
      const folder = source?.startsWith('.') && project.resolve(source);
      if (folder) at(`${folder}/`.replace(/\/+$/, '/').replace(/^\.\/$/, ''));
    }
  }
  const plugins = [...manifests].map(
    ([root, own]) =>
      ({ kind: 'Plugin', root, ...readPlugin(root, own, new Project(context, root)) }) satisfies Extension,
  );
  const taken = new Set(plugins.flatMap(({ files }) => files));
  const folders = new Map<string, Extension>();
  for (const path of paths) {
    if (!isSkill(path) || taken.has(path)) continue;
    const root = /^(.*\/|)skills\//.exec(path)?.[0] ?? path.replace(/([^/]+\/)?SKILL\.md$/, '');
    if (!folders.has(root)) folders.set(root, { kind: 'Skills', root, files: [], serverLists: [] });
    folders.get(root)?.files.push(path);
  }
  return [...plugins, ...folders.values()];
}
