import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';

const pages = [
  'README.md',
  'SECURITY.md',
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

test.each(['README.md', 'docs/reference/commands.md'])('the code in %s prints what its comments say', (page) => {
  const programs = [...read(page).matchAll(/```js\n([\s\S]+?)```/g)].map(([, program]) => program);
  expect(programs).not.toEqual([]);
  for (const program of programs) {
    const cwd = folderWith({ 'main.mjs': program });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/edgecut'));
    symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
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
  expect(edgecut(['check', 'examples/code-review/vulnerable']).stdout.slice(0, shown.length)).toBe(shown);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const prose = read(page).replace(/```[\s\S]+?```|`[^`\n]+`/g, 'x');
  const targets = [...prose.matchAll(/\]\((?!\w+:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
