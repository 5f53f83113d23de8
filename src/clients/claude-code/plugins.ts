import { roleOf } from '../locations.ts';
import { type ClientInput, type Permission, unreadable } from '../permissions.ts';
import { readPlugin } from '../plugins.ts';
import { type ConfiguredServer, readServers } from '../servers.ts';
import { Setting } from '../setting.ts';

const INSTALLED = '~/.claude/plugins/installed_plugins.json';

/** The name and the folder of each plugin that is switched on and is here. */
function findPlugins({ project, flags }: ClientInput, settings: Setting, unread: Permission[]): [string, string][] {
  const found: [string, string][] = [];
  const absent: string[] = [];
  const enabled = settings
    .at('enabledPlugins')
    .entries()
    .filter(([, { value }]) => value === true);
  for (const [id] of enabled) {
    // The list holds an entry for each scope in which a plugin is installed, or in its first version just one.
    const [entry] = project.read(INSTALLED)?.at('plugins', id).oneOrMany() ?? [];
    const folder = /\/\.claude\/plugins\/.+/.exec(entry?.at('installPath').text?.replaceAll('\\', '/') ?? '')?.[0];
    if (folder && !folder.includes('..')) found.push([id.replace(/@.*/, ''), `~${folder}`]);
    else absent.push(id);
  }
  if (absent.length > 0)
    project.assume(
      `These plugins of Claude Code are not here, and are taken to add nothing: ${absent.slice(0, 5).join(', ')}. \`--user\` reads those that are installed.`,
    );
  for (const given of flags.value('--plugin-dir').layers) {
    const folder = project.resolve(given.text ?? '$')?.replace(/\/$/, '');
    const advice = "Check the plugin's folder on its own, and state this tool's `effects` in the threat model.";
    if (folder && project.filesIn(folder, 3).length > 0) found.push([folder.replace(/.*\//, ''), folder]);
    else unread.push(unreadable('a plugin', given, advice));
  }
  return found;
}

export interface Added {
  skills: string[];
  hooks: Setting[];
  servers: ConfiguredServer[];
}

/** What plugins add to Claude Code. Their subagents cannot choose a mode, hooks or servers. */
export function addedByPlugins(input: ClientInput, settings: Setting, unread: Permission[]): Added {
  const { project } = input;
  const added: Added = { skills: [], hooks: [], servers: [] };
  for (const [name, folder] of findPlugins(input, settings, unread)) {
    const root = folder === '.' ? '' : `${folder}/`;
    const { files, serverLists } = readPlugin(root, project.find(`${root}.claude-plugin/plugin.json`), project);
    for (const path of files) {
      if (path.endsWith('.json')) added.hooks.push(project.read(path) ?? Setting.NONE);
      else if (roleOf(path.slice(root.length)) === 'skill') added.skills.push(path);
    }
    for (const path of [...project.find(`${root}.mcp.json`), ...serverLists]) {
      const list = project.read(path) ?? Setting.NONE;
      const servers = readServers(list.at('mcpServers').isSet ? list.at('mcpServers') : list, project);
      added.servers.push(...servers.map((server) => ({ ...server, key: `plugin_${name}_${server.key}` })));
    }
  }
  return added;
}
