import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';

const pages = [
  'README.md',
  'SECURITY.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  'scripts/train/README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, 'utf8');

const commands = pages.flatMap((page) =>
  [...read(page).matchAll(/^(?:edgecut|npm start --) (.+?) +# exit (\d)$/gm)].map(([, args, status]) => [
    args,
    Number(status),
  ]),
);
test.each(commands)('edgecut %s exits with %i', (args, status) => {
  const cwd = folderWith();
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  expect(edgecut(args.split(' '), { cwd })).toMatchObject({ status, stderr: '' });
});

test('the code in the reference prints what its comments say', () => {
  const programs = [...read('docs/reference/commands.md').matchAll(/```js\n([\s\S]+?)```/g)].map(
    ([, program]) => program,
  );
  expect(programs).not.toEqual([]);
  for (const program of programs) {
    const cwd = folderWith({ 'main.mjs': program });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/edgecut'));
    const { stdout, stderr } = spawnSync(process.execPath, ['main.mjs'], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined },
    });
    expect(stdout + stderr).toBe(
      [...program.matchAll(/console\.log.*; \/\/ (.*\n)/g)].map(([, line]) => line).join(''),
    );
  }
});

test('the README shows real output', () => {
  const [, shown] = /```text\n([\s\S]+?)…\n```/.exec(read('README.md'));
  expect(edgecut(['check', 'examples/log-search']).stdout.slice(0, shown.length)).toBe(shown);
});

const proseOf = (page) => read(page).replace(/```[\s\S]+?```|``.+?``|`[^`\n]+`/g, 'x');
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/\]\(.*?\)|[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links in %s lead somewhere', (page) => {
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test('the index lists every page', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ file }) => file)];
  expect(pages.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

test.each(pages)('%s says "LLM" or "threat model", never a bare "model"', (page) => {
  expect(proseOf(page).match(/.{0,20}(?<!threat\s|language\s|[-/])\bmodels?\b(?!-|\sContext).{0,20}/gi)).toBeNull();
});
