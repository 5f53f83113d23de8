import type { Remedy } from '../../../../core/model/details.ts';
import { PUSH } from '../../runner/acts.ts';
import type { LlmCall } from '../../runner/call.ts';
import { mapping } from '../../syntax/workflow.ts';
import { block, Draft } from '../draft.ts';
import { ACTS_AS_JOB } from '../isolate/describe.ts';
import { otherToken, takeSecrets } from '../isolate/secrets.ts';
import { indexOf, isInJob } from '../steps.ts';
import { editedSettings, geminiPrompt } from './agents.ts';
import { INPUT_FOLDER, variablesStep } from './input-step.ts';
import { listsTools, taskOf, toldVariables, usesGitHubServer } from './task.ts';

const EXCLUDED = ['run_shell_command', 'web_fetch', 'write_file', 'replace'];
const PRINTS_ONLY = /run_shell_command\((?:cat|echo|grep|head|tail|printenv|jq|ls|find|pwd|wc)\)/g;
const NOTE = `You cannot run commands. Read the values of environment variables from ${INPUT_FOLDER}/variables.txt.`;

/** Gemini CLI that works through GitHub's MCP server has a shell only to print its variables, its key among them. */
export function keepServerOnly(calls: readonly LlmCall[]): Remedy | undefined {
  const { step } = calls[0] as LlmCall;
  const { node, place, job } = step;
  const written = String(mapping(node.with).settings);
  if (!step.action.endsWith('/run-gemini-cli') || !usesGitHubServer(node) || !isInJob(step)) return undefined;
  // `tools.core` would deny the server's tools as well.
  const settings = editedSettings(written, ({ coreTools, allowedTools, tools, ...rest }) => {
    const { core, allowed, ...others } = mapping(tools);
    return { ...rest, ...(coreTools ? { excludeTools: EXCLUDED } : {}), tools: { ...others, exclude: EXCLUDED } };
  });
  if (settings === undefined || geminiPrompt(step).includes(NOTE)) return undefined;

  const draft = new Draft(place.document);
  const pushes = calls.some(({ tools }) => tools.some(({ act }) => act === PUSH));
  const losesName = pushes && otherToken(step) !== undefined;
  const losesPush = pushes && job.scopes.includes('contents');
  if (losesName) takeSecrets(draft, step, [indexOf(step)], []);
  if (losesPush && job.node.permissions) draft.set([...place.path.slice(0, 2), 'permissions'], { contents: 'read' });
  draft.set([...place.path, 'with'], {
    settings: block(settings),
    prompt: block(`${geminiPrompt(step).trim()}\n\n${NOTE}`),
  });
  draft.addStep('before', place.path, variablesStep(toldVariables(step, taskOf(step)), node));
  const edits = draft.edits();
  const usedMore = !listsTools(node) || /run_shell_command\(|write_file/.test(written.replace(PRINTS_ONLY, ''));
  return (
    edits && {
      kind: 'remove-tool',
      summary:
        "Take the shell from Gemini CLI, and give it its variables in a file. It goes on working through GitHub's MCP server.",
      loses: [
        'The agent can no longer run commands, edit files or fetch pages.',
        losesName && `${ACTS_AS_JOB} It cannot push.`,
      ]
        .filter(Boolean)
        .join(' '),
      doubt: losesPush
        ? 'It can no longer push changes.'
        : usedMore
          ? 'What it ran commands for is not known.'
          : undefined,
      edits,
    }
  );
}
