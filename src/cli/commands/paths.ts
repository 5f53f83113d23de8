import { type Command, InvalidArgumentError, Option } from 'commander';
import { listPaths } from '../../core/analysis/paths.ts';
import { loadPaths, refuseProblems } from '../../project/check/check.ts';
import { idsNamed } from '../../project/check/lookup.ts';
import { renderPaths } from '../../report/terminal/paths.ts';
import { asJson, wantsColour, writeResult } from '../output.ts';

interface Options {
  from?: string;
  to?: string;
  limit: number;
  format: 'text' | 'json';
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

async function paths(path: string, { from, to, limit, format }: Options): Promise<void> {
  const project = refuseProblems(await loadPaths([path]));
  const [origins, ends] = [from, to].map((name) => (name === undefined ? undefined : idsNamed(project, name)));
  const found = listPaths(project.model, { from: origins, to: ends, limit });
  await writeResult(format === 'json' ? asJson(found) : renderPaths(project, found, wantsColour()));
}

export function define(command: Command): void {
  command
    .argument('[path]', 'a folder, or a file of any supported kind', '.')
    .option('--from <id>', 'start at this input, secret or other element')
    .option('--to <id>', 'end at this tool, sink or store, or at any of this session')
    .option('--limit <count>', 'list at most this many', positiveInteger, 50)
    .addOption(new Option('--format <format>', 'the form of the list').choices(['text', 'json']).default('text'))
    .action(paths);
}
