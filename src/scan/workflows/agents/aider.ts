import { can, EDIT, RUN } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import { isText, union } from '../values/taint.ts';
import { EMPTY, HOLE, type Value } from '../values/value.ts';
import { type Agent, startCommand } from './agent.ts';
import { grantsOf, startedBy } from './permissions.ts';
import { PROGRAMS } from './programs.ts';

/** aider runs a message that starts with `!` or `/run` as a command, so whoever writes its start has a shell. */
function commandInMessage({ text, taints }: Value): Grant[] {
  if (!text.trimStart().startsWith(HOLE) || !taints.some(isText)) return [];
  const advice = 'aider runs a message that starts with `!` or `/run`. Start the message with words of your own.';
  return [{ name: 'a command in the message', acts: [RUN], advice }];
}

function runCommand(command: Command): Value | undefined {
  const { step, args } = command;
  const { job } = step;
  const env = command.env();
  const file = args.value('--message-file', '-f') ?? env.get('AIDER_MESSAGE_FILE');
  const message = args.value('--message', '-m', '--msg') ?? env.get('AIDER_MESSAGE') ?? (file && command.read(file));
  if (!message) return undefined;
  const { grants } = grantsOf('aider', step, startedBy(command));
  const files = [
    ...args.values(['--read', '--file']),
    ...args.operands().filter(({ text }) => /^[\w./-]+\.\w+$/.test(text)),
  ];
  const reply = startCommand(command, {
    agent: 'aider',
    prompt: [message, ...files.map(command.read), job.files.written.get(command.path('.')) ?? EMPTY],
    grants: [...grants, ...commandInMessage(message)],
  });
  const commits = !args.flag('--no-auto-commits', '--no-git') && env.get('AIDER_AUTO_COMMITS')?.text !== 'false';
  if (commits && grants.some((grant) => can(grant, EDIT))) job.committed = union(job.committed, reply.taints);
  return reply;
}

export const aider: Agent = { programs: PROGRAMS.aider, runCommand };
