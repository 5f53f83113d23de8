import { relative } from 'node:path';
import type { Command } from 'commander';
import { escapeTerminal } from '../../guards/escape.ts';
import { acceptFinding, type Decision } from '../../project/edit/accept.ts';
import { writeResult } from '../output.ts';

async function accept(id: string, path: string, decision: Decision): Promise<void> {
  const { entry, files } = await acceptFinding(id, path, decision);
  const where = files.map((file) => relative('', file)).join(', ');
  const message = `Recorded in ${where}: ${entry.owner} accepts ${entry.finding} through ${entry.until}, while it is no worse than ${entry.severity}.`;
  await writeResult(`${escapeTerminal(message)}\n`);
}

export function define(command: Command): void {
  command
    .argument('<id>', 'the id of a finding, as `edgecut check` prints it')
    .argument('[path]', 'a folder or a model file', '.')
    .requiredOption('--owner <who>', 'who answers for the risk')
    .requiredOption('--until <date>', 'the last day on which it holds, as YYYY-MM-DD')
    .requiredOption('--reason <text>', 'why the risk is worth taking')
    .action(accept);
}
