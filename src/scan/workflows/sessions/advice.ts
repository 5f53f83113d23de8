import { COMMENT, can, READ, READ_DISK } from '../runner/acts.ts';
import type { LlmCall, Tool } from '../runner/call.ts';
import { isQuiet } from '../runner/call.ts';
import type { Job } from '../runner/state.ts';
import type { SecretTaint } from '../values/taint.ts';

const MAX_NAMES = 6;
const MAX_CUTS = 3;

function namesOf(tools: readonly Tool[]): string {
  const names = [...new Set(tools.map(({ grant }) => `\`${grant.name}\``))];
  return (
    names.slice(0, MAX_NAMES).join(', ') + (names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '')
  );
}

/** Code that has given up root is still the runner's user, and may change the files of the program that holds the keys. */
export function runnerAdvice(job: Job): string | undefined {
  const [secret] = job.guardedSecrets();
  return (
    secret &&
    `Code that runs in this job shares a user with the runner, which holds ${secret.name}. Let the LLM run no code here, or limit what that key may spend and accept this.`
  );
}

export const secretAdvice = ({ advice, change }: SecretTaint): string | undefined => advice ?? change?.summary;

/** What takes every secret out of a model's reach. Undefined when it has none. */
export function leakAdvice(calls: readonly LlmCall[]): string | undefined {
  const readers = calls.flatMap(({ tools }) => tools).filter(({ reads }) => reads.length > 0);
  const cuts = calls.flatMap(({ told }) => told.map(({ name }) => `Take ${name} out of the prompt.`));
  // Taking away a listed command cuts off all that it reads. An agent's built-in tools stay, so the secret must move.
  const listed = readers.filter(({ grant }) => grant.change && !can(grant, READ, READ_DISK));
  if (listed[0])
    cuts.push(`Take ${namesOf(listed)} from the agent, so that it cannot read ${listed[0].reads[0]?.name}.`);
  for (const { grant, reads } of readers.filter((tool) => !listed.includes(tool)))
    for (const secret of reads)
      cuts.push(secretAdvice(secret) ?? `Keep ${secret.name} where \`${grant.name}\` cannot read it.`);
  return [...new Set(cuts)].slice(0, MAX_CUTS).join(' ') || undefined;
}

/** `alike` are the session's tools of the same kind, and `id` is the tool's. */
export function toolAdvice(
  tool: Tool,
  alike: readonly Tool[],
  id: string,
  calls: readonly LlmCall[],
): string | undefined {
  const { grant, act, privilege, reads } = tool;
  if (isQuiet(tool)) return undefined;
  if (!act) return grant.advice ?? `State \`effects\` for \`${id}\` in the threat model.`;
  const remove = grant.advice ?? `Take ${namesOf(alike)} from the agent.`;
  if (privilege) return `${remove} Code that runs in this job gets ${privilege}.`;
  if (act !== COMMENT) return remove;
  // A tool that only posts is often the agent's purpose, so the secret goes first.
  const leak = reads.length === 0 ? leakAdvice(calls) : undefined;
  return leak ?? grant.advice ?? `${remove} A later step can post the reply from a variable or a file.`;
}
