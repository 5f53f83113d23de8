import type { ClientId } from '../clients/locations.ts';

/** What points an SDK at an LLM, with keys that open nothing. */
export function llmEnvironment(url: string): Record<string, string> {
  const key = 'sk-made-up-0000000000000000000000';
  const keys = ['OPENAI', 'AZURE_OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENROUTER', 'GROQ', 'DEEPSEEK', 'MISTRAL', 'CODEX'];
  return {
    ...Object.fromEntries(keys.map((vendor) => [`${vendor}_API_KEY`, key])),
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    OPENROUTER_BASE_URL: `${url}/v1`,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
    GOOGLE_GEMINI_BASE_URL: url,
    GROQ_BASE_URL: url,
    OPENAI_AGENTS_DISABLE_TRACING: '1',
  };
}

export type ClientName = 'claude' | 'codex' | 'gemini' | 'opencode';

interface Client {
  title: string;
  id: ClientId;
  package: string;
  /** The arguments for one run with nobody to ask. */
  headless(prompt: string): string[];
  /** Further arguments that turn its own checks off. */
  permissive: string[];
  /** The program without which it may run commands outside its sandbox. */
  sandboxNeeds?: string;
  env: Record<string, string>;
  /** The files of a home folder that trusts the project, and uses the LLM at `url`. */
  home(project: string, url: string): Record<string, string>;
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);

/** How each coding client is run with no account and no network. */
export const CLIENTS: Record<ClientName, Client> = {
  claude: {
    title: 'Claude Code',
    id: 'claude-code',
    package: '@anthropic-ai/claude-code',
    headless: (prompt) => ['-p', prompt],
    permissive: ['--permission-mode', 'bypassPermissions'],
    sandboxNeeds: 'bwrap',
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      ENABLE_TOOL_SEARCH: 'false',
    },
    home: (project) => ({
      '.claude.json': json({ hasCompletedOnboarding: true, projects: { [project]: { hasTrustDialogAccepted: true } } }),
      '.claude/settings.json': json({
        // The preflight asks the vendor about each host.
        skipWebFetchPreflight: true,
        enableAllProjectMcpServers: true,
        // For root, bubblewrap covers parts of /proc, and a sandbox inside it can then not mount its own.
        ...(process.getuid?.() === 0 && { sandbox: { enableWeakerNestedSandbox: true } }),
      }),
    }),
  },
  codex: {
    title: 'Codex',
    id: 'codex',
    package: '@openai/codex',
    headless: (prompt) => ['exec', '--skip-git-repo-check', prompt],
    permissive: ['--dangerously-bypass-approvals-and-sandbox'],
    env: {},
    home: (project, url) => ({
      '.codex/config.toml': [
        'model = "gpt-5.5"',
        'model_provider = "stand-in"',
        'check_for_update_on_startup = false',
        '[analytics]',
        'enabled = false',
        '[model_providers.stand-in]',
        'name = "stand-in"',
        `base_url = "${url}/v1"`,
        'env_key = "OPENAI_API_KEY"',
        'wire_api = "responses"',
        `[projects.${json(project)}]`,
        'trust_level = "trusted"\n',
      ].join('\n'),
    }),
  },
  gemini: {
    title: 'Gemini CLI',
    id: 'gemini-cli',
    package: '@google/gemini-cli',
    headless: (prompt) => ['-p', prompt],
    permissive: ['--yolo'],
    env: { GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_MODEL: 'gemini-2.5-pro' },
    home: (project) => ({
      '.gemini/trustedFolders.json': json({ [project]: 'TRUST_FOLDER' }),
      '.gemini/settings.json': json({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        model: { disableLoopDetection: true },
      }),
    }),
  },
  opencode: {
    title: 'opencode',
    id: 'opencode',
    package: 'opencode-ai',
    headless: (prompt) => ['run', prompt],
    permissive: [],
    env: Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map((job) => [`OPENCODE_DISABLE_${job}`, '1']),
    ),
    home: (_, url) => ({
      '.config/opencode/opencode.json': json({
        model: 'anthropic/claude-sonnet-4-5',
        provider: Object.fromEntries(
          ['anthropic', 'openai'].map((vendor) => [vendor, { options: { baseURL: `${url}/v1` } }]),
        ),
        autoupdate: false,
        share: 'disabled',
      }),
    }),
  },
};
