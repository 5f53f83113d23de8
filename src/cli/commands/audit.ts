import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { verifyAuditLog } from '../../runtime/audit/verify.ts';
import { EXIT } from '../command.ts';

async function verify(file: string, { head }: { head?: string }): Promise<void> {
  const key = process.env.EDGECUT_AUDIT_KEY;
  const result = await verifyAuditLog(createReadStream(file, 'utf8'), { key, head }).catch((error) => {
    if (error instanceof InputError) throw error;
    throw new InputError({ code: 'ERR_UNREADABLE', message: `Cannot read ${file} (${error.code ?? error.message}).` });
  });
  const name = escapeTerminal(file);
  if (!result.intact) {
    process.stdout.write(`${name}:${result.line}: ${result.problem}\n`);
    process.exitCode = EXIT.fail;
  } else if (result.records === 0) {
    throw new InputError({ code: 'ERR_NOTHING_TO_CHECK', message: `${file} is empty, so nothing was verified.` });
  } else {
    const count = `${result.records} ${result.records === 1 ? 'record' : 'records'}`;
    process.stdout.write(`${name}: intact, ${count}\nhead ${result.head}\n`);
  }
}

export function define(command: Command): void {
  command
    .command('verify')
    .description('Check that no record was changed, removed or reordered. EDGECUT_AUDIT_KEY holds the key, if any')
    .argument('<file>', 'the log, as JSON Lines')
    .option('--head <hash>', 'a head from an earlier run, which shows whether the end was cut off')
    .action(verify);
}
