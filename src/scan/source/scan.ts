import type { ScanContext } from '../scanner.ts';
import { ModelWriter } from './emit/model.ts';
import { readProgram } from './program.ts';

export async function scan(context: ScanContext): Promise<void> {
  const program = await readProgram(context);
  if (!program) return;
  const { machine, sessions, doubts } = program;
  new ModelWriter(context.facts, machine, sessions).write(doubts);
  if (sessions.all.length > 0)
    context.facts.assume('An agent in source code with no outside caller in sight gets its prompt from its developer.');
}
