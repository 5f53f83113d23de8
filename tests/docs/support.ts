import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { isExample, ruleGuide } from '../../src/report/rule-guide.ts';
import { CLI, folderWith, ROOT } from '../support/cli.ts';

export const readPage = (page) => readFileSync(join(ROOT, 'docs', page), 'utf8');

/** The fenced blocks of a page. One that opens as ```yaml file=NAME is a file for the reader to save. */
export const blocksOf = (page) =>
  [...readPage(page).matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms)].map(([, language, file, text]) => ({
    language,
    file,
    text,
  }));

/** A rule's example, before and after its change. */
export const ruleExample = (rule) =>
  [/^[ -]/, /^[ +]/].map((side) =>
    ruleGuide(rule)
      .blocks.find(isExample)
      .split('\n')
      .filter((line) => side.test(line))
      .map((line) => line.slice(1))
      .join('\n'),
  );

function stepsOf({ language, file, text }) {
  if (file) return [{ command: `cat > ${file} <<'END'\n${text}END`, shown: '' }];
  if (language !== 'console') return [];
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((step) => ({ command: step.slice(0, step.indexOf('\n')), shown: step.slice(step.indexOf('\n') + 1).trim() }));
}

const NEXT = '=== next step\n';

/**
 * Follows a page in one shell, as a reader with a fresh clone and home would. It saves the page's files, runs its
 * `console` blocks, and expects the output that they show, in order. `…` stands for any text, and a command that shows no
 * output must succeed. `edit` may replace a command. Returns the home folder.
 */
export function followPage(page, { edit = (command) => command } = {}) {
  const home = folderWith({ '.gitconfig': '[user]\nname = Reader\nemail = reader@example.com\n' });
  const clone = join(home, 'edgecut');
  cpSync(join(ROOT, 'examples'), join(clone, 'examples'), { recursive: true });
  mkdirSync(join(home, 'bin'));
  symlinkSync(CLI, join(home, 'bin/edgecut'));
  const steps = blocksOf(page).flatMap(stepsOf);
  // `(exit N)` keeps the status for a following `echo $?`.
  const script = steps.map(({ command }) => `${edit(command)}\nlast=$?; printf '\\n%s${NEXT}' $last; (exit $last)`);
  const { stdout } = spawnSync('bash', ['-c', `exec 2>&1\n${script.join('\n')}`], {
    cwd: clone,
    env: { HOME: home, PATH: `${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin` },
    encoding: 'utf8',
  });
  const results = stdout.split(NEXT).slice(0, -1);
  expect(steps.length).toBeGreaterThan(1);
  expect(results, stdout).toHaveLength(steps.length);
  steps.forEach(({ command, shown }, index) => {
    const [, output, status] = /^(.*)\n(\d+)$/s.exec(results[index]);
    const where = `docs/${page} is out of date at \`${command}\`, which printed:\n${output}\n`;
    if (!shown) expect(status, where).toBe('0');
    let rest = output;
    for (const part of shown.split('…').map((text) => text.trim())) {
      expect(rest, where).toContain(part);
      rest = rest.slice(rest.indexOf(part) + part.length);
    }
  });
  return home;
}
