import { remembered } from '../core/collections.ts';
import type { SourceFile } from '../files/source-file.ts';
import type { Packs } from '../knowledge/packs/section.ts';
import { type Act, type Reading, readLine, readRule } from '../knowledge/shell/index.ts';
import { scriptsOf } from './hooks.ts';
import { fitsAnyPath, isEveryPath } from './patterns.ts';
import { LEVELS, type Level, type Permission, runsUnasked } from './permissions.ts';
import type { Project } from './project.ts';
import { UNKNOWN_TEXT } from './setting.ts';

const PROJECT_FOLDER = /\$(?:\{?\w+_PROJECT_DIR(?::-[^}]*)?\}?|\(git rev-parse --show-toplevel\))/g;
const PLUGIN_FOLDER = /\$\{?(?:\w+_(?:PLUGIN_ROOT|SKILL_DIR)|extensionPath)\}?/g;

/** A client's variables for folders, as paths. A plugin is installed outside the work tree. */
const withFolders = (line: string): string => line.replace(PROJECT_FOLDER, '.').replace(PLUGIN_FOLDER, '/plugin');

const NO_PACKS = {};
const readings = new WeakMap<object, Map<string, Reading>>();

/** What the command lines that a rule covers can do. Many steps and subagents share their rules. */
export function readingOf({ pattern = '*', redirects }: Permission, packs: Packs | undefined): Reading {
  const known = remembered(readings, packs ?? NO_PACKS, () => new Map());
  // What a workflow puts into a rule, such as an issue's number, is not the LLM's to choose.
  const reading = remembered(known, pattern, () => readRule(withFolders(pattern).replaceAll(UNKNOWN_TEXT, '0'), packs));
  if (!pattern.includes('*')) return reading;
  const by = reading.commands[0]?.name ?? 'the command';
  const added: Act[] = [];
  if (/^(echo|printf)$/.test(by)) added.push({ trait: 'private', target: '$*', route: 'direct', by });
  if (redirects) added.push({ trait: 'files', target: '.', route: 'flag', by: `${by} > FILE`, chosen: true });
  return { ...reading, acts: [...reading.acts, ...added] };
}

const isShellScript = (file: SourceFile | undefined): file is SourceFile => /\.(ba)?sh$/.test(file?.path ?? '');

/** The project's code that a command or a hook runs. A hook's shell script is followed one step. */
export function buildActs(tool: Permission, project: Project): Act[] {
  const { packs } = project.context;
  const { pattern = '' } = tool;
  const lines =
    tool.kind === 'hook'
      ? [
          pattern,
          ...scriptsOf({ command: pattern, setting: tool.setting }, project)
            .filter(isShellScript)
            .map(({ text }) => text),
        ]
      : [];
  const all = tool.kind === 'hook' ? lines.map((line) => readLine(withFolders(line), packs)) : [readingOf(tool, packs)];
  return all.flatMap(({ acts }) => acts.filter(({ trait, route }) => trait === 'exec' && route === 'build'));
}

const PROSE = /^(\.?\/)?(docs?\/|.*\.(md|txt)$)/;

/** The files in the work tree into which a tool can write what the LLM chose. Undefined when there are none. */
function writesTo(tool: Permission, packs: Packs | undefined): string | undefined {
  if (tool.sandbox) return tool.sandbox.writes && tool.pattern === undefined ? '*' : undefined;
  if (tool.kind !== 'shell') {
    const { pattern = '*', labelled } = tool;
    return labelled.traits.includes('files') && !PROSE.test(pattern) && !/^(~|\/tmp)/.test(pattern)
      ? pattern
      : undefined;
  }
  if (tool.pattern === undefined) return undefined;
  const writes = ({ trait, chosen, contentless }: Act): boolean => trait === 'files' && chosen === true && !contentless;
  return readingOf(tool, packs).acts.some(writes) ? '*' : undefined;
}

/** Says how surely the LLM can change, unasked, the code that an act runs. */
export function plantedCode(tools: readonly Permission[], { context }: Project): (act: Act) => Level {
  const writers = new Map<string, { tool: Permission; paths: string[] }>();
  for (const tool of tools.filter(runsUnasked)) {
    const [key, path] = [`${tool.name} ${tool.level}`, writesTo(tool, context.packs)];
    if (!path) continue;
    if (!writers.has(key)) writers.set(key, { tool, paths: [] });
    writers.get(key)?.paths.push(isEveryPath(path) ? '*' : path);
  }
  const surestFirst = [...writers.values()].sort(
    (one, other) => LEVELS.indexOf(other.tool.level) - LEVELS.indexOf(one.tool.level),
  );
  return ({ target }) => {
    const file = target?.replace(/^(\.\/)+/, '');
    const writer = surestFirst.find(
      ({ tool, paths }) =>
        file === undefined || (!/^[/~]/.test(file) && fitsAnyPath(paths, file) && !fitsAnyPath(tool.spares, file)),
    );
    return writer?.tool.level ?? 'denied';
  };
}
