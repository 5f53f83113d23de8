/** Folders and files, at any depth, with what makes each more than an ordinary file. `*` stands for part of a name, and `$` ends the name of what cannot be a folder. */
const PROTECTED: [role: string, names: string][] = [
  [
    "sets up the agent's guard or permissions",
    `edgecut.yaml edgecut.yml edgecut.json edgecut.tools.json .mcp.json mcp.json mcp_config.json claude_desktop_config.json
     .claude.json managed-settings.json .claude/settings.json .claude/settings.local.json .gemini/settings.json
     .gemini/policies .codex/config.toml .codex/hooks.json .codex/rules .cursor/hooks.json .cursor/cli.json
     .cursor/cli-config.json opencode.json opencode.jsonc .opencode/plugin* .config/opencode`,
  ],
  [
    'a coding agent runs or obeys',
    `.claude .claude-plugin .codex .gemini .cursor .opencode .agents .windsurf .roo .kiro .continue .amazonq .clinerules
     .qwen .trae .junie .augment .factory .kilocode .goosehints .windsurfrules
     .cursorrules .aider.conf.y*ml .crush.json crush.json CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md
     AGENT.md QWEN.md WARP.md CRUSH.md
     .github/copilot-instructions.md .github/hooks .github/agents .github/skills .github/instructions .github/prompts`,
  ],
  [
    'git runs or obeys',
    `.git HEAD$ .gitattributes .gitmodules .gitconfig .lfsconfig .husky .githooks .pre-commit-config.y*ml lefthook*.y*ml
     .lefthook* .overcommit.yml .simple-git-hooks.* .lintstagedrc* lint-staged.config.* .huskyrc* prek.toml`,
  ],
  [
    'CI runs',
    `.github/workflows .github/actions .gitea .forgejo .gitlab-ci.yml .gitlab/ci .circleci .buildkite .travis.yml .drone.yml
     .woodpecker* Jenkinsfile azure-pipelines.y*ml bitbucket-pipelines.yml cloudbuild.y*ml buildspec.y*ml
     appveyor.yml .appveyor.yml .semaphore .cirrus.yml .readthedocs.y*ml .teamcity .tekton .harness codemagic.yaml`,
  ],
  [
    'an editor runs',
    `.vscode .idea .zed .run .devcontainer .devcontainer.json *.code-workspace .exrc .nvimrc .nvim.lua .dir-locals.el
     .lazy.lua .vim .helix .gitpod.yml .replit .fleet *.sublime-project`,
  ],
  [
    'a shell or a tool loads by itself',
    `.envrc .direnv .env mise.toml .mise.toml mise.*.toml .mise.*.toml .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs bunfig.toml .ripgreprc
     .env.local .env.*.local .autoenv* .mise .config/mise .config/mise.toml .rtx.toml .tool-versions .hg .jj .sl
     .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .ssh node_modules .venv venv/bin site-packages
     .cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml .mvn gradle/wrapper .bundle/config .yarn/releases
     .yarn/plugins .gdbinit .lldbinit .irbrc .pdbrc ruby_lsp`,
  ],
];

const LISTS = PROTECTED.map(([role, names]) => ({ role, names: names.toLowerCase().split(/\s+/) }));

/**
 * A path as a file system may take it: Windows drops a name's final dots and spaces and its stream, macOS ignores some
 * invisible characters, and both ignore case.
 */
export const plainPath = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .replace(/[\u200b-\u200f\u202a-\u202e\u206a-\u206f\ufeff]|(?<=[^./ ])(?:[. ]{1,255}|::?\$\w+)(?=\/|$)/g, '')
    .toUpperCase()
    .toLowerCase();

/** The hook is a new process for each call, and compiling patterns would take a tenth of its time. So few are made. */
function holds(path: string, name: string): boolean {
  const start = name.startsWith('/') ? '^' : '/';
  if (start === '/' && !name.includes('*'))
    return name.endsWith('$') ? path.endsWith(`/${name.slice(0, -1)}/`) : path.includes(`/${name}/`);
  if (!name.split('*').every((part) => path.includes(part))) return false;
  return new RegExp(`${start}${name.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '[^/]*')}/`).test(path);
}

function roleIn(lists: typeof LISTS, written: string): string | undefined {
  const path = `/${plainPath(written)}/`;
  return lists.find(({ names }) => names.some((name) => holds(path, name)))?.role;
}

/** What follows "a file that", if a path is protected. */
export const protectedRole = (path: string): string | undefined => roleIn(LISTS, path);

/** Whether a change to this path could switch a guard off, or widen what an agent may do. */
export const isGuardSetting = (path: string): boolean => roleIn(LISTS.slice(0, 1), path) !== undefined;

/** Whether a path is, or lies below, a name with `*` in it. A name that starts with `/` counts at the top alone. */
export const fitsName = (name: string, path: string): boolean => holds(`/${plainPath(path)}/`, plainPath(name));
