import { isBefore } from '../../../../clients/permissions.ts';
import { installedVersion } from '../../agents/permissions.ts';
import type { LlmCall } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { mapping } from '../../syntax/workflow.ts';
import { commandText, QUOTED } from '../command-text.ts';
import { block } from '../draft.ts';
import { actionStep } from '../written.ts';
import { type Brief, CLAUDE_TOOL_FLAGS, type Confinement, claudeFlags, WORD, withoutForkSettings } from './agents.ts';
import { INPUT_FOLDER } from './input-step.ts';

const BRIEF = '"$AGENT_BRIEF"';
/** For an agent that is left with no tool that reads. One argument holds 128 KiB at most. */
const BRIEF_WITH_INPUT = `"$AGENT_BRIEF $(tail -vn+1 "$GITHUB_WORKSPACE"/${INPUT_FOLDER}/* | head -c 60000)"`;
const REPLY_FILE = '$RUNNER_TEMP/agent-reply';
const POLICY = '"$RUNNER_TEMP/agent-policy.toml"';
const READS_NOTHING = "It can no longer read the repository's files.";

const flags = (plain: string, withValue: string): RegExp =>
  new RegExp(String.raw`(?<!\S)(?:(?:${plain})|(?:${withValue})[ =]${WORD})(?!\S)(?: \\)?[ \t]*\n?`, 'g');

/** How one program is confined. */
interface Program extends Pick<Confinement, 'env' | 'before' | 'loses'> {
  /** The flags that approve tools. */
  approving: RegExp;
  add: string;
  /** The flag by which it takes the brief when its prompt is not a word of the command. Empty for a bare word. */
  told?: string;
  brief?: string;
  /** A line that goes before the script. */
  first?: string;
}

/** From 0.36, an LLM with nobody to ask can approve every tool by leaving plan mode, so dropping `--yolo` is not enough. */
function gemini(step: Step, brief: Brief, isCurrent: boolean): Program {
  const { edits } = brief;
  const hasPolicy = isCurrent && !isBefore(installedVersion(step, 'gemini-cli'), '0.36');
  const denied = ['exit_plan_mode', 'run_shell_command', 'web_fetch', ...(edits ? [] : ['write_file', 'replace'])];
  return {
    approving: flags('--yolo|-y', '--approval-mode|--allowed-tools'),
    add: [hasPolicy && `--policy ${POLICY}`, edits && `--approval-mode auto${isCurrent ? '_' : '-'}edit`]
      .filter(Boolean)
      .join(' '),
    told: '-p',
    ...withoutForkSettings(step, brief),
    first: hasPolicy
      ? `echo 'rule = [{ toolName = ${JSON.stringify(denied)}, decision = "deny", priority = 999 }]' > ${POLICY}\n`
      : undefined,
  };
}

/** Codex reads files through its shell, which also reads its key, unless the proxy of Codex's action holds that. */
function codex(step: Step, { edits }: Brief): Program | undefined {
  const approving = flags(
    String.raw`--yolo|--full-auto|--search|--dangerously-[\w-]+|(?:-c|--config) \S*network_access\S*`,
    '--sandbox|-s|--ask-for-approval|-a|--approval-mode',
  );
  const add = `--sandbox ${edits ? 'workspace-write' : 'read-only'}`;
  const job = JSON.stringify(step.job.node);
  const variables = { ...mapping(step.job.workflow.top.env), ...mapping(step.job.node.env), ...mapping(step.node.env) };
  const keys = Object.keys(variables).filter((name) => /^(?:OPENAI|CODEX)_API_KEY$/.test(name));
  const told = '-c developer_instructions=';
  if (job.includes('/codex-action@')) return { approving, add, told };
  if (keys.length === 0 || /codex login|auth\.json|config\.toml|BASE_URL/.test(job))
    return edits
      ? undefined
      : { approving, add: `${add} --disable shell_tool`, told, brief: BRIEF_WITH_INPUT, loses: READS_NOTHING };
  const inputs = { 'openai-api-key': String(variables[keys[0] as string]), 'allow-users': "'*'" };
  return {
    approving,
    add,
    told,
    env: Object.fromEntries(keys.map((name) => [name, "''"])),
    before: [actionStep('openai/codex-action@v1', inputs, step.node)],
    loses: 'The steps after it can no longer use `sudo`.',
  };
}

const PROGRAMS: Record<string, (step: Step, brief: Brief) => Program | undefined> = {
  claude: (_, brief) => ({
    approving: CLAUDE_TOOL_FLAGS,
    add: claudeFlags(brief).join(' '),
    told: '--append-system-prompt',
  }),
  gemini: (step, brief) => gemini(step, brief, true),
  qwen: (step, brief) => gemini(step, brief, false),
  codex,
  copilot: (_, { edits }) => ({
    approving: flags(String.raw`--allow-all[\w-]*|--yolo`, '--allow-tool|--allow-url|--add-dir'),
    add: `--deny-tool shell --${edits ? 'allow' : 'deny'}-tool write`,
  }),
  opencode: (_, { edits, readsFork }) => {
    // A hook or a setting in `.git` would run when a later step hands the changes over.
    const editing = ['edit', { '*': 'allow', '.*': 'deny', '*/.*': 'deny' }];
    const allowed = [...['read', 'glob', 'grep', 'list'].map((tool) => [tool, 'allow']), ...(edits ? [editing] : [])];
    const denied = ['*', 'bash', 'webfetch', 'task', 'external_directory', ...(edits ? [] : ['edit'])].map((tool) => [
      tool,
      'deny',
    ]);
    return {
      approving: flags('--auto|--yolo|--dangerously-skip-permissions', '(?!)'),
      add: '',
      told: '',
      env: {
        OPENCODE_PERMISSION: `'${JSON.stringify(Object.fromEntries([...denied, ...allowed]))}'`,
        ...(readsFork && { OPENCODE_DISABLE_PROJECT_CONFIG: "'true'" }),
      },
    };
  },
  cline: (_, { edits }) =>
    edits
      ? { approving: /(?!)/g, add: '', env: { CLINE_COMMAND_PERMISSIONS: `'{"deny":["*"]}'` } }
      : {
          approving: flags('--yolo|-y', '--auto-approve'),
          add: '--auto-approve false',
          brief: BRIEF_WITH_INPUT,
          loses: READS_NOTHING,
        },
  // It saves edits only with `--force`, which deny rules outrank.
  'cursor-agent': (_, { edits }) =>
    edits
      ? {
          approving: /(?!)/g,
          add: '',
          told: '',
          first: `rm -rf .cursor && mkdir .cursor\necho '{"permissions":{"allow":[],"deny":["Shell(*)","WebFetch(*)"]}}' > .cursor/cli.json\n`,
          loses: 'It no longer reads the `.cursor` folder.',
        }
      : { approving: flags('--force|-f|--yolo', '(?!)'), add: '', told: '' },
};

const PROMPT_WORD =
  /(?<=(?:\s-p|\s--prompt|\s--print|^[\w@/.-]+(?: exec| run| task)?|\s(?!-)[^\s\\]+)(?:[\s\\]|=)+)"\d+"(?!\S)/g;

/** shellcheck suspects a quote of several lines that something follows, so the brief goes inside that. */
const withBrief = (quoted: string, words: string): string =>
  quoted.startsWith('"') && quoted.includes('\n')
    ? `${quoted.slice(0, -1).trimEnd()}\n\n${words.slice(1)}`
    : `${quoted}$'\\n\\n'${words}`;

/** Takes the approving flags off an agent's command, adds the brief to its prompt, and keeps its reply. */
export function confineCommand(call: LlmCall, brief: Brief): Confinement | undefined {
  const { step, agent } = call;
  const program = PROGRAMS[agent === 'agent' ? 'cursor-agent' : agent]?.(step, brief);
  const script = String(step.node.run);
  const { at = -1, text: site = '' } = commandText(call) ?? {};
  if (!program || at < 0 || /pwsh|powershell|cmd|python/.test(String(step.node.shell))) return undefined;
  // The body of a here-document comes after the line that ends the command.
  const line =
    /^(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|[^"'<]|<(?!<)|<<<)*<<-? *["']?\w+["']?[^\n]*/.exec(site)?.[0] ?? site;
  const rest = script.slice(at + line.length);
  // Quoted text is put aside, since a prompt may speak of flags.
  const quotes: string[] = [];
  const masked = line.replace(QUOTED, (quoted) => `"${quotes.push(quoted) - 1}"`);
  const redirects: string[] = [];
  let command = masked
    .replace(/[\s\\]+(?:(?:\d?>>?|&>) *&?|<+-? *)(?!\()[^\s\\]+/g, (redirect) => (redirects.push(redirect) ? '' : ''))
    .replace(program.approving, '')
    .replace(/[\s\\]+$/, '');

  const { told, brief: words = BRIEF } = program;
  const prompt = [...command.matchAll(PROMPT_WORD)].at(-1);
  if (!prompt && told === undefined) return undefined;
  if (prompt) {
    const index = Number(prompt[0].slice(1, -1));
    quotes[index] = withBrief(quotes[index] as string, words);
  }
  const instruction = prompt ? '' : `${told}${told?.endsWith('=') ? '' : ' '}${words}`.trim();
  const isInput = (redirect: string): boolean => /^[\s\\]+(?:<|2>(?!&))/.test(redirect);
  // A pipe hides the agent's exit status, so it is used only where something else reads the output too.
  const isRead =
    !redirects.every(isInput) || /^[\s\\]*(?:\|(?!\|)|[)`>]|2>&1)/.test(rest) || /\$\([^)]*$/.test(script.slice(0, at));
  command = [
    [command, instruction, program.add].filter(Boolean).join(' '),
    ...redirects.filter(isInput),
    brief.schema ? ` ${isRead ? '| tee' : '>'} "${REPLY_FILE}"` : '',
    ...redirects.filter((redirect) => !isInput(redirect)),
  ]
    .join('')
    .replace(/"(\d+)"/g, (_, index) => quotes[Number(index)] as string);
  const first = script.includes(program.first ?? '') ? '' : program.first;
  return {
    ...program,
    inputs: {},
    run: block(first + script.slice(0, at) + command + rest),
    env: { AGENT_BRIEF: block(brief.instructions), ...program.env },
    reply: {
      file: REPLY_FILE,
      isWrapped: /--(?:output-)?format[ =]["']?(?:stream-)?json|--json(?!\S)|-o json/.test(
        // The flags may stand in an array that the script has filled.
        line.includes('[@]')
          ? script.replace(/["']/g, '')
          : line.replace(QUOTED, (quoted) => (/\s/.test(quoted) ? '' : quoted)),
      ),
    },
  };
}
