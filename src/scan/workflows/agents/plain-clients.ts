import type { ClientId } from '../../../clients/locations.ts';
import { type Command, storeCredential } from '../runner/command.ts';
import { type Agent, doesNoTask, startCommand } from './agent.ts';
import { grantsOf, startedBy } from './permissions.ts';
import { CURSOR_FLAGS, PROGRAMS } from './programs.ts';

/** A client with no action of its own, whose flags and settings say all that it may do. */
const plain = (client: ClientId, programs: RegExp, hasTask: (command: Command) => unknown): Agent => ({
  programs,
  runCommand: (command) =>
    hasTask(command)
      ? startCommand(command, {
          agent: command.program,
          grants: grantsOf(client, command.step, startedBy(command)).grants,
        })
      : undefined,
});

export const cline = plain('cline', PROGRAMS.cline, (command) => {
  if (command.args.words[0]?.text === 'auth') storeCredential(command, '~/.cline/data/secrets.json');
  return !doesNoTask(command, /^(?:auth|config|version|update|instance|history|mcp|doctor)$/);
});

// AWS has a deployment tool of the same name, which takes no prompt.
export const copilot = plain(
  'copilot',
  PROGRAMS.copilot,
  (command) =>
    !doesNoTask(command, /^(?:help|login|version|update|plugin|mcp)$/) &&
    (command.args.flag('-p', '--prompt', '-i') || command.input.text),
);

export const cursor = plain('cursor', PROGRAMS.cursor, (command) => {
  const { args, program } = command;
  const isCursor = program === 'cursor-agent' || args.flag(...CURSOR_FLAGS);
  return isCursor && !doesNoTask(command) && args.flag('-p', '--print');
});
