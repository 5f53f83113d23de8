import { createInterface } from 'node:readline/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Scope } from '../enforce/policy/enforcer.ts';
import { Places } from '../enforce/state/places.ts';
import { visible } from '../runtime/decision/arguments.ts';
import type { Approval } from '../runtime/decision/types.ts';
import { EXIT } from './command.ts';
import { asJson } from './output.ts';

// Hidden characters are spelt out, since a person is about to judge this text.
export const print = (lines: string[]): void =>
  void process.stdout.write(lines.map((line) => `${visible(line).trimEnd()}\n`).join(''));

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port, or 0 for a free one.');
  return Number(text);
}

export const placesOf = (command: Command): Places => new Places(command.optsWithGlobals(), '.');

export const loadActions = () => import('../enforce/state/actions.ts');

/** Undefined when there is no terminal to ask on. */
export async function askYesOrNo(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await terminal.question(`${visible(question)} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(reply.trim());
}

export async function confirm(question: string, ask = 'Run it once?'): Promise<boolean> {
  print(question.split('\n'));
  return (await askYesOrNo(ask)) ?? true;
}

async function scopesOf(places: Places, kind: 'gateway' | 'hook'): Promise<Scope[]> {
  return kind === 'hook' ? (await loadActions()).hookScopes(places) : [{ kind, places }];
}

async function answer(places: Places, kind: 'gateway' | 'hook', id: string, standing: boolean): Promise<void> {
  let covered = '';
  const agrees = (approval: Approval): Promise<boolean> => {
    covered = approval.kind?.text ?? '';
    return confirm(approval.question, standing ? `Allow ${covered} for this session?` : undefined);
  };
  const isGranted = await (await loadActions()).approveCall(await scopesOf(places, kind), id, agrees, standing);
  if (!isGranted) process.exitCode = EXIT.fail;
  if (!isGranted) print(['Not approved.']);
  else if (standing) print([`Allowed ${covered} for this session.`, `Undo: ${places.command(kind, 'revoke', id)}`]);
  else print(['Approved. The agent can now repeat this call, once.']);
}

/** The options and subcommands that `gateway` and `hook` share. */
export function defineGuardCommands(command: Command, kind: 'gateway' | 'hook'): void {
  command
    .configureHelp({ showGlobalOptions: true })
    .option('--model <file>', "the threat model (default: the project's edgecut.yaml, if there is one)")
    .option('--session <id>', 'the session of the threat model to enforce')
    .option('--audit-only', 'stop nothing, and record what would have been stopped')
    .option('--project <folder>', 'the project (default: the nearest folder with a threat model or .git)')
    .option('--state-dir <folder>', 'where state is kept (default: EDGECUT_STATE_DIR, or ~/.local/state/edgecut)');
  command
    .command('status')
    .description('Show what has been read, what waits for you, and what you have allowed')
    .addOption(new Option('--format <format>', 'the form of the output').choices(['text', 'json']).default('text'))
    .action(async ({ format }: { format: string }) => {
      const { statusLines, statusOf } = await import('../enforce/state/status.ts');
      const places = placesOf(command);
      const status = await statusOf(kind, places);
      if (format === 'json') process.stdout.write(asJson(status));
      else print(statusLines(status, kind, places));
    });
  command
    .command('approve')
    .description('Allow one refused call, once')
    .argument('<id>', 'from the refusal, or from status')
    .action((id: string) => answer(placesOf(command), kind, id, false));
  command
    .command('allow')
    .description('Allow the narrow kind of call that a question names, for the rest of the session')
    .argument('<id>', 'from the question, or from status')
    .action((id: string) => answer(placesOf(command), kind, id, true));
  command
    .command('confirm')
    .description('Confirm that tools which look like reads only read, for as long as they stay the same')
    .argument('<tool...>', 'from the question, or from status')
    .action(async (tools: string[]) => {
      await (await loadActions()).confirmTools(placesOf(command), kind, tools);
      print(tools.map((tool) => `Confirmed ${tool}.`));
    });
  command
    .command('revoke')
    .description('Take back what allow or confirm gave')
    .argument('<id>', "an id or a tool's name, from status")
    .action(async (id: string) => {
      const places = placesOf(command);
      await (await loadActions()).revoke(places, kind, await scopesOf(places, kind), id);
      print([`Revoked ${id}.`]);
    });
}
