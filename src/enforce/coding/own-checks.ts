import { resolve } from 'node:path';
import { protectedRole } from '../../runtime/coding/protected-files.ts';
import { UnicodePattern } from '../../runtime/decision/unicode-pattern.ts';
import { expandPath, placesOf } from '../policy/paths.ts';
import type { Action } from './actions.ts';
import type { Site } from './workspace.ts';

// Claude Code has checks of its own, for sensitive files and for some shell syntax. When one of them fires, it drops a
// hook's `ask` for its own, which `auto` leaves to a classifier and `bypassPermissions` grants. The checks are not
// documented, so this lists what is known to set none off.

const PLAIN_NAME = new UnicodePattern(String.raw`^[\p{L}\p{N}_@+-](?:[\p{L}\p{N}_@+. -]*[\p{L}\p{N}_-])?$`);
const SETTINGS = /\.(?:json[c5]?|ya?ml|toml|properties|ini|cfg|conf|xml|pth|plist|service|desktop)$|rc$/i;
/** Dotfiles and settings for which the question was seen to stay. */
export const KNOWN_NAMES = new Set(
  `.github .circleci .gitignore .gitattributes .dockerignore .editorconfig .env .env.example .env.local .env.test
  .cache .pytest_cache .mypy_cache .ruff_cache .coverage .next .turbo .tox .venv .DS_Store .tool-versions
  .gitlab-ci.yml .travis.yml .readthedocs.yaml azure-pipelines.yml package.json tsconfig.json pyproject.toml
  rust-toolchain.toml mise.toml edgecut.yaml package-lock.json pnpm-lock.yaml pnpm-workspace.yaml tsconfig.base.json
  tsconfig.build.json tsconfig.app.json tsconfig.node.json jsconfig.json biome.json deno.json turbo.json nx.json
  project.json angular.json vercel.json netlify.toml wrangler.toml fly.toml renovate.json dependabot.yml app.json
  manifest.json components.json composer.json phpunit.xml .eslintrc .eslintrc.json .eslintrc.js .eslintrc.cjs
  .prettierrc .prettierrc.json .babelrc .nvmrc .python-version .ruby-version .node-version .flake8 .pylintrc
  .coveragerc .rubocop.yml .rspec .golangci.yml .golangci.yaml .goreleaser.yml .goreleaser.yaml .clang-format
  .clang-tidy .swiftlint.yml .formatter.exs .markdownlint.json .storybook .changeset config.json setup.cfg tox.ini
  pytest.ini mypy.ini ruff.toml alembic.ini mkdocs.yml environment.yml Cargo.toml rustfmt.toml clippy.toml pom.xml
  gradle.properties libs.versions.toml pubspec.yaml analysis_options.yaml CMakePresets.json Info.plist
  appsettings.json appsettings.Development.json global.json Taskfile.yml nginx.conf Chart.yaml values.yaml action.yml
  codecov.yml serverless.yml config.yaml config.yml config.toml config.ini settings.json settings.yaml settings.yml
  settings.toml data.json schema.json AndroidManifest.xml`.split(/\s+/),
);
const FILE_PROGRAM = /^(?:touch|mkdir|rm|rmdir|mv|cp|tee|sed|ln|install|chmod|chown|truncate|dd|unlink|shred|rsync)$/;

function isPlainPath(written: string, cwd: string): boolean {
  const path = expandPath(written);
  return [resolve(cwd, path), ...placesOf(path, cwd)].every((place) => {
    const names = place.split(/[/\\]/).slice(1);
    const file = names.at(-1) ?? '';
    // A name such as lefthook.yml sets it off in any folder.
    const isPipeline = /[/\\]\.(?:github|circleci)[/\\].*\.ya?ml$/.test(place) && !protectedRole(file);
    const isKnown = isPipeline || KNOWN_NAMES.has(file);
    // It judges a pattern as it is written.
    const isPlain = (name: string): boolean => KNOWN_NAMES.has(name) || PLAIN_NAME.test(name.replaceAll('*', 'x'));
    return names.every(isPlain) && (isKnown || !SETTINGS.test(place));
  });
}

async function isPlainLine(line: string, { workspace, cwd }: Site): Promise<boolean> {
  const { hasPlainSyntax, readLine } = await import('./commands.ts');
  const { acts, unknown, commands } = readLine(line, workspace.packs);
  const programs = commands.map(({ program }) => program.replace(/.*\//, ''));
  // It counts what `cp` or `sed` reads as written too.
  const writes = acts.filter(({ trait, by }) =>
    by === 'a redirection' ? trait === 'files' : FILE_PROGRAM.test(by.split(' ')[0] ?? ''),
  );
  // What was not understood may hide a write.
  const isSyntaxClear = unknown.every((what) => /^the (?:command|option|variable) `/.test(what));
  const hidesWrite =
    (unknown.length > 0 && programs.some((name) => FILE_PROGRAM.test(name))) ||
    (!isSyntaxClear && />(?!&\d|\s*\/dev\/null)/.test(line));
  return (
    hasPlainSyntax(line) &&
    !hidesWrite &&
    writes.every(({ target }) => target !== undefined && isPlainPath(target, cwd))
  );
}

/** Whether Claude Code shows a hook's question about this call even in a mode that approves by itself. */
export async function keepsQuestion(action: Action | undefined, site: Site): Promise<boolean> {
  if (action?.kind === 'shell') return action.isPlain && isPlainLine(action.line, site);
  if (action?.kind === 'edit') return action.paths.every((path) => path.length < 4096 && isPlainPath(path, site.cwd));
  return action?.kind !== 'risky';
}
