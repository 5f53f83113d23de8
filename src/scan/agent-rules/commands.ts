/**
 * What a model can do with a command that it may run unasked.
 *
 * - `run`: start any program, through the command's own options or scripts.
 * - `project`: run the project's code, which is any code once the model or an outsider can change its files.
 * - `print`: show any file or variable.
 * - `post`: publish text of its choice on GitHub.
 * - `network`: reach any host.
 * - `edit`: change files.
 * - `push`: publish commits, releases or packages.
 * - `fetch`: bring in text that outsiders wrote.
 */
export type Power = 'run' | 'project' | 'print' | 'post' | 'network' | 'edit' | 'push' | 'fetch';

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

const INTERPRETERS =
  oneOf(`bash sh zsh dash fish pwsh powershell node nodejs deno bun tsx ts-node python[\\d.]* ruby perl
  php lua java Rscript source \\.`);
const LAUNCHERS = oneOf(`eval exec env xargs sudo timeout time nohup nice watch command [gmn]?awk sed tar ssh docker
  podman npx bunx pnpx uvx pipx sqlite3 psql vim? for while if claude codex gemini`);
const BUILD_TOOLS =
  oneOf(`npm pnpm yarn corepack pip3? uv poetry pdm hatch conda tox nox pytest make just task cmake ctest
  ninja bazel(?:isk)? cargo rustc go gcc clang mvnw? gradlew? sbt dotnet composer bundle gem rake rails mix swift xcodebuild
  flutter dart apt(?:-get)? brew nix mise turbo nx jest vitest mocha playwright eslint prettier pre-commit terraform lake`);
const PRINTERS =
  oneOf(`echo printf cat jq yq printenv head tail grep egrep rg less more base64 xxd od strings sort uniq cut
  diff find tac nl set export declare`);
const EDITORS = oneOf('tee cp mv rm touch ln patch chmod dd install unzip');
const NETWORK = oneOf('curl wget nc ncat https? dig nslookup ping scp rsync');

/** Whether a program runs the file or the text that it is given. */
export const isInterpreter = (program: string): boolean => INTERPRETERS.test(program);

/** Whether a program runs scripts or configuration from the project's files. */
export const isBuildTool = (program: string): boolean => BUILD_TOOLS.test(program);

const GH_READS = /^(?:view|list|diff|status|checks|download|watch|checkout)$/;

function ghPowers([group, verb, ...rest]: string[], free: boolean): Power[] {
  if (group === undefined) return free ? ['run', 'post', 'push', 'fetch'] : [];
  if (/^(?:alias|extension|codespace)$/.test(group)) return free ? ['run'] : [];
  if (group === 'auth') return ['print'];
  if (group === 'search') return ['fetch'];
  if (group === 'api') return free ? ['post', 'fetch', ...(verb ? [] : (['push'] as const))] : ['fetch'];
  const fetches: Power[] = /^(?:issue|pr|run|discussion)$/.test(group) ? ['fetch'] : [];
  if (verb !== undefined && GH_READS.test(verb)) return fetches;
  const pushes = /^(?:pr(?: merge)?|release(?: .*)?|workflow(?: run)?|repo(?: .*)?)$/.test(
    `${group} ${verb ?? ''}`.trim(),
  );
  const posts = free || rest.includes('--body-file');
  return [...(posts ? (['post'] as const) : []), ...(pushes ? (['push'] as const) : []), ...(verb ? [] : fetches)];
}

function gitPowers([verb]: string[], free: boolean): Power[] {
  if (verb === undefined || /^(?:-c|-C|config|rebase|bisect|submodule|difftool)$/.test(verb))
    return free ? ['run', 'edit', 'push'] : [];
  if (verb === 'push') return ['push'];
  return /^(?:apply|am|rm|mv)$/.test(verb) ? ['edit'] : [];
}

/** `free` says that the model may add arguments of its own after `command`. */
export function commandPowers(command: string, free: boolean): Power[] {
  const [path, ...args] = command.split(/\s+/).filter((word) => word && !/^\w+=/.test(word));
  if (path === undefined) return free ? ['run'] : [];
  const program = path.slice(path.lastIndexOf('/') + 1);
  if (program === 'gh') return ghPowers(args, free);
  if (program === 'git') return gitPowers(args, free);
  if (args.some((word) => word === '--version' || word === '--help')) return [];
  if (INTERPRETERS.test(program)) {
    const namesScript = args.some((word) => /\.\w+$/.test(word) && !word.startsWith('-'));
    return free && !namesScript ? ['run'] : ['project'];
  }
  if (BUILD_TOOLS.test(program)) return free ? ['run'] : ['project'];
  if (LAUNCHERS.test(program) && free) return ['run'];
  if (NETWORK.test(program)) return free ? ['network', 'print', 'fetch'] : ['fetch'];
  if (PRINTERS.test(program)) return free || (program === 'printenv' && args.length === 0) ? ['print'] : [];
  if (program === 'env') return args.length === 0 ? ['print'] : [];
  if (EDITORS.test(program)) return free ? ['edit'] : [];
  return path.includes('/') && !path.startsWith('/') ? ['project'] : [];
}

/** For a pattern such as `npm test`, `git diff:*` or `gh issue *`, where `*` stands for any text. */
export function patternPowers(pattern: string): Power[] {
  const star = pattern.indexOf('*');
  return star < 0 ? commandPowers(pattern, false) : commandPowers(pattern.slice(0, star).replace(/:$/, ''), true);
}
