import type { KeyPath } from '../../../../files/document.ts';
import { mapping } from '../../syntax/workflow.ts';
import { block, type Draft } from '../draft.ts';
import { awaitTrigger } from '../gate.ts';
import { listsTools, usesGitHubServer } from '../split/task.ts';

const THREAD = '#${{ github.event.issue.number || github.event.pull_request.number }} in ${{ github.repository }}';
const GH_RULES = ['issue view', 'issue list', 'issue comment', 'issue edit', 'pr view', 'pr diff', 'pr comment', 'api'];
const INSTEAD_OF_SERVER =
  "GitHub's MCP tools do not work here. Do the same with `gh`, and with `gh api` for reviews and comments on lines.";

export interface Adapted {
  /** It has been given the commands by which it reads and writes threads. */
  gainsGh?: boolean;
  loses?: string;
  doubt?: string;
}

const withNote = (prompt: string, notes: readonly string[]): string => block([prompt.trim(), ...notes].join('\n\n'));

/** With no prompt, or with `track_progress`, the action keeps a comment of its own, for which it needs to write. */
function adaptClaude(draft: Draft, path: KeyPath, usesServer: boolean, isTagMode: boolean): Adapted | undefined {
  const { uses } = draft.at(path);
  const given = draft.at([...path, 'with']);
  const isOld = /@(?:beta|v0)/.test(String(uses));
  if (String(uses).includes('base-action'))
    return { doubt: usesServer ? 'Its GitHub MCP tools can no longer write.' : undefined };
  if (isOld && isTagMode) return undefined;
  draft.set([...path, 'with'], { github_token: '${{ github.token }}', additional_permissions: undefined });
  if (given.allowed_non_write_users)
    draft.set([...path, 'env'], {
      CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "'0' # It needs sudo, and no secret is left to scrub.",
    });
  if (!usesServer && !isTagMode) return {};
  if (isOld) return { doubt: 'Its GitHub MCP tools can no longer write.' };

  const prompt = String(given.prompt ?? `Do what the newest request in ${THREAD} asks of you.`);
  const notes = [
    isTagMode
      ? `Read ${THREAD} with \`gh\`, and post your answer there with \`gh issue comment\`. Commit and push any changes.`
      : '',
    usesServer ? INSTEAD_OF_SERVER : '',
  ].filter(Boolean);
  const rules = [
    ...GH_RULES.map((command) => `gh ${command}`),
    ...(isTagMode ? ['git add', 'git commit', 'git push'] : []),
  ];
  // What follows a slash command would become its arguments.
  const isCommand = prompt.trim().startsWith('/');
  const flags = [
    String(given.claude_args ?? '').trim(),
    `--allowedTools "${isTagMode ? 'Edit,Write,' : ''}${rules.map((rule) => `Bash(${rule}:*)`).join(',')}"`,
    isCommand ? `--append-system-prompt "${notes.join(' ').replaceAll('`', '')}"` : '',
  ];
  draft.set([...path, 'with'], {
    ...(!isCommand && { prompt: withNote(prompt, notes) }),
    claude_args: block(flags.filter(Boolean).join('\n')),
    track_progress: undefined,
    use_sticky_comment: undefined,
  });
  if (isTagMode) awaitTrigger(draft, path.slice(0, 2), given);
  return {
    gainsGh: true,
    loses: isTagMode
      ? "It posts one comment at its end, and keeps none up to date. It is not switched to a fork's branch."
      : "It is told to use `gh` in place of GitHub's MCP tools.",
  };
}

/** What an agent's step needs besides its key, to work in a job that cannot write. Undefined if it cannot. */
export function adaptClient(draft: Draft, path: KeyPath, tools: readonly string[]): Adapted | undefined {
  const { uses, with: inputs } = draft.at(path);
  const { prompt, gcp_workload_identity_provider: federation } = mapping(inputs);
  const usesServer = usesGitHubServer({ ...draft.at(path), tools });
  const isTagMode = tools.includes('update_claude_comment');
  if (/claude-code-(?:base-)?action/.test(String(uses))) return adaptClaude(draft, path, usesServer, isTagMode);
  // Any other action writes to GitHub by itself, past the queue.
  if (uses && !/^\.\/|^actions\/|gemini-cli|qwen-code|\/codex-action@/.test(String(uses))) return undefined;
  if (isTagMode) return undefined;
  // The token that a sign-in gives would lie where the agent can read it.
  draft.set([...path, 'with'], {
    gcp_workload_identity_provider: undefined,
    use_vertex_ai: undefined,
    use_gemini_code_assist: undefined,
  });
  const doubt = federation ? 'It no longer signs in to Google Cloud: check that `gemini_api_key` is set.' : undefined;
  if (!usesServer) return { doubt };
  // The server would stop, and the agent could not be given `gh` in its place.
  if (listsTools(draft.at(path)) || typeof prompt !== 'string' || prompt.trim().startsWith('/')) return undefined;
  draft.set([...path, 'with'], { prompt: withNote(prompt, [INSTEAD_OF_SERVER]) });
  return { gainsGh: true, doubt, loses: "It is told to use `gh` in place of GitHub's MCP tools." };
}
