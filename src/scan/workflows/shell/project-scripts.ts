import { memoised } from '../../../core/collections.ts';
import type { Command } from '../runner/command.ts';
import { mapping } from '../syntax/workflow.ts';
import { HOLE, literal, parseData, type Value } from '../values/value.ts';

const scriptsIn = memoised((text) => mapping(mapping(parseData(text.replace(/\uE000+$/, ''))).scripts));

/** The line of `package.json` that `npm run NAME` and the like start. */
export function packageScript({ program, args, read }: Command): string | undefined {
  const [verb, name] = /^(?:npm|pnpm|yarn|bun)$/.test(program) ? args.operands() : [];
  if (!verb || /^(?:install|ci|add|i)$/.test(verb.text)) return undefined;
  // These run the scripts of other packages, and not this one's of the same name.
  if (
    program === 'npm' &&
    args.flag('--workspaces', '--workspace', '-ws', '-w') &&
    !args.flag('--include-workspace-root')
  )
    return undefined;
  const script = scriptsIn(read('package.json').text)[/^run/.test(verb.text) ? `${name?.text}` : verb.text];
  return typeof script === 'string' ? script : undefined;
}

const installedFolders = memoised((workflow) => {
  const installed = workflow.matchAll(/\binstall (?:-e |--editable )?["']?(\.?\/?[\w.-]*\/[\w./-]+)/g);
  return ['.', ...new Set(Array.from(installed, ([, path = '']) => path))].slice(0, 8);
});

/** The folder and the call of a command that one of the repository's Python projects installs. */
export function entryPoint({ step, program, read }: Command): [folder: string, code: string] | undefined {
  for (const folder of installedFolders(step.place.document.file.text)) {
    for (const [, name, module, main] of read(`${folder}/pyproject.toml`).text.matchAll(
      /^"?([\w-]+)"? *= *"([\w.]+):(\w+)"/gm,
    ))
      if (name === program) return [folder, `from ${module} import ${main}\n${main}()`];
  }
  return undefined;
}

/** The shell lines of the targets that `make` is given, after those of the targets that they need. */
export function makeRecipe({ program, args, read }: Command): string | undefined {
  if (program !== 'make' || args.flag('-C', '-f')) return undefined;
  const text = read('Makefile').text.replaceAll('\\\n', ' ');
  const settings = new Map(Array.from(text.matchAll(/^(\w+) *[:?]?= *(.*)/gm), ([, name, value]) => [name, value]));
  const rules = new Map(Array.from(text.matchAll(/^([\w./-]+) *:(?!=)(.*)((?:\n\t.*)*)/gm), (rule) => [rule[1], rule]));
  const seen = new Set<string>();
  const linesOf = (target: string): string => {
    const [, , needs = '', recipe = ''] = (!seen.has(target) && rules.get(target)) || [];
    seen.add(target);
    return (needs.replace(/#.*/, '').match(/\S+/g) ?? []).map(linesOf).join('') + recipe;
  };
  const lines = args
    .operands()
    .map((target) => linesOf(target.text))
    .join('');
  const script = lines
    .replace(/^\t[@+-]*(.*)/gm, (_, line: string) => (/^\s*(?:#|$)/.test(line) ? '' : `( ${line}\n)`))
    .replace(/\$\$|\$[({](\w+)[)}]/g, (_, name) => (name ? (settings.get(name) ?? `$\{${name}}`) : '$'));
  return script || undefined;
}

/** A file that the TypeScript compiler makes is read from its source. */
export function sourceOf(file: Value, { read }: Command): Value {
  const [, start, name, kind] = /^(.*\/)?(?:dist|build|lib|out)\/(.+)\.([cm]?)js$/.exec(file.text) ?? [];
  const isHere = ({ text }: Value): boolean => read(text).text.replaceAll(HOLE, '') !== '';
  if (!name || isHere(file)) return file;
  return ['src/', ''].map((folder) => literal(`${start ?? ''}${folder}${name}.${kind}ts`)).find(isHere) ?? file;
}
