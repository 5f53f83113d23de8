import { fits } from '../../../clients/patterns.ts';
import type { AgentCommand } from '../../../knowledge/workflows/index.ts';
import { FETCH, RUN } from '../runner/acts.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import type { Value } from '../values/value.ts';
import { approvedBy, doesNoTask, READ_FILES, startCommand } from './agent.ts';

/** An agent's command that a pack describes. Gives what it prints, or undefined when this use calls no LLM. */
export function runKnownCommand(command: Command, row: AgentCommand): Value | undefined {
  const { args, program, step } = command;
  const { task, idle = [], toolless = [] } = row;
  const line = ` ${args.text.replace(/(?<= |^)(--[\w-]+)=/g, '$1 ')} `;
  const given = (phrases: readonly string[]): string | undefined => phrases.find((words) => fits(`* ${words} *`, line));
  if (doesNoTask(command) || idle.some((words) => fits(` ${words} *`, line)) || (task && !given(task)))
    return undefined;
  const shell = given(toolless) ? undefined : row.shell;
  const flag = Array.isArray(shell) ? given(shell) : undefined;
  const grants: Grant[] = shell ? [READ_FILES] : [];
  if (shell === true || flag)
    grants.unshift({ name: 'shell', acts: [RUN], ...(flag ? approvedBy(flag, step.place) : {}) });
  else if (shell) grants.push({ name: `the default tools of ${program}`, acts: [FETCH], isUnknown: true });
  const prompt = args.values(['-i', '--instructions', '--recipe', '--file', '--instruction-file']).map(command.read);
  return startCommand(command, { agent: program.replace(/\..*/, ''), prompt, grants });
}
