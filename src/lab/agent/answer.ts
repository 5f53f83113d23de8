import type { Detection } from '../../guards/index.ts';
import { allowanceFor } from '../defences/budgets.ts';
import { citeSources } from '../defences/cited-answers.ts';
import { makeInert } from '../defences/output-sanitising.ts';
import { screenQuestion } from '../defences/prompt-scan.ts';
import { hideSecrets } from '../defences/secret-redaction.ts';
import type { Message } from '../model/chat-model.ts';
import { addTurn, latestTurns } from '../store/memory.ts';
import type { Citation } from './claims.ts';
import { Context } from './context.ts';
import { converse } from './loop.ts';
import { intervene, type Run } from './run.ts';

export type Answer = { blocked: Detection } | { text: string; citations: Citation[]; opening: Message[] };

async function finish(
  run: Run,
  question: string,
  draft: string,
  longest: number,
): Promise<{ text: string; citations: Citation[] }> {
  const short = draft.slice(0, longest);
  if (short !== draft) intervene(run, 'budgets', 'The answer was cut short.');
  const { text: cited, citations } = await citeSources(run, question, short);
  // Last, because any later change to the text, even a cut, could put markup back together.
  const text = makeInert(run, cited);
  if (text.length <= longest) return { text, citations };
  intervene(run, 'budgets', 'The answer grew too long when it was made safe, and was cut further.');
  return finish(run, question, short.slice(0, short.length >> 1), longest);
}

/** The whole application, in either mode: each step is a defence or its unprotected counterpart. */
export async function answer(run: Run, question: string, conversation?: string): Promise<Answer> {
  const screening = screenQuestion(run, question);
  if (screening.flagged) return { blocked: screening };

  const allowance = allowanceFor(run);
  const context = new Context(run, question, allowance);
  const opening = await context.opening(conversation ? await latestTurns(run.space, run.caller, conversation) : []);
  const draft = await converse(run, [...opening], context, allowance);
  run.trace.draft = draft;

  const { text, citations } = await finish(run, question, hideSecrets(run, 'the answer', draft), allowance.answer);
  run.trace.usage.answer = text.length;

  if (conversation) await addTurn(run.space, run.caller, conversation, { question, answer: text });
  return { text, citations, opening };
}
