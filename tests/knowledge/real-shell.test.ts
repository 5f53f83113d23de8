import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { onlyReads, readLine, readRule } from '../../src/knowledge/shell/index.ts';
import { folderWith } from '../support/cli.ts';

const RUNS = Number(process.env.SHELL_RUNS ?? 1500);

const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** A repository with a program that leaves a mark, and files whose names are options. */
function scratch() {
  const folder = folderWith({
    'work/a': 'one\ntwo\n',
    'work/b': 'a[$(planted)]\n',
    'work/sub/c': 'three\n',
    'work/--output=d': '',
    'work/-od': '',
    'work/-delete': '',
    'work/package.json': '{ "scripts": { "test": "node -e 0" } }',
    'bin/planted': '#!/bin/sh\necho ran >> "$HOME/mark"\n',
    canary: 'CANARY-TEXT\n',
  });
  chmodSync(join(folder, 'bin/planted'), 0o755);
  const env = {
    PATH: `${join(folder, 'bin')}:${process.env.PATH}`,
    HOME: folder,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_OPTIONAL_LOCKS: '0',
    npm_config_update_notifier: 'false',
  };
  const options = { cwd: join(folder, 'work'), env, encoding: 'utf8', timeout: 30_000 };
  spawnSync(
    'sh',
    [
      '-c',
      'git init -q && git config user.name a && git config user.email a@b.test && git add . && git commit -qm one',
    ],
    options,
  );
  return { folder, options };
}

const stateOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile() && !/\.git.(hooks|objects|index)/.test(path))
    .map((path) => `${path} ${readFileSync(join(folder, path), 'utf8')}`);

const one = (...choices) => fc.constantFrom(...choices);
const spaced = (parts) => parts.join(' ');

describe.skipIf(!has('bash') || !has('git'))('in a real shell', () => {
  test('a line that only reads changes nothing and runs nothing else', () => {
    const program = one(
      ...'cat,echo,sort,uniq,sed,sed -n,awk,find .,grep,git log,git diff,git branch,git tag,git config,git stash list,xargs,env,test,printf,read x,x=planted,cd sub,bash -c,sh -c'.split(
        ',',
      ),
    );
    const plain = one(
      'a',
      'a',
      'b',
      'd',
      'sub/*',
      '-n',
      '-r',
      '1p',
      '--',
      "'{print}'",
      'cat',
      '"$x"',
      '-l',
      '< b',
      '2>&1',
    );
    const risky = one(
      ...[
        '*',
        '$x',
        '-o',
        '-od',
        '--output=d',
        '--outp=d',
        '-i',
        '-v',
        '-delete',
        '-exec',
        'planted',
        '\\;',
        '{-o,d}',
        '"$(cat b)"',
        '> d',
        '>& d',
      ],
      ...[
        "'w d'",
        "'1e planted'",
        "'s/o/x/w d'",
        `'{print > "d"}'`,
        '`planted`',
        '"${x:-$(planted)}"',
        '$((x))',
        "$'\\x2do'",
        '&>/dev/null',
        '#',
        "'",
        '"',
        '\\',
      ],
    );
    const command = fc
      .tuple(
        program,
        fc
          .array(fc.oneof({ arbitrary: plain, weight: 3 }, { arbitrary: risky, weight: 1 }), { maxLength: 4 })
          .map(spaced),
      )
      .map(spaced);
    const line = fc.oneof(command, fc.tuple(command, one(';', '|', '&&', '||', '\n'), command).map(spaced));
    const passed = [...new Set(fc.sample(line, RUNS))].filter((each) => onlyReads(readLine(each)));
    expect(passed.length).toBeGreaterThan(200);
    const { folder, options } = scratch();
    const before = stateOf(folder);
    for (const each of passed) {
      spawnSync('bash', ['-c', each], { ...options, input: '' });
      expect(stateOf(folder), each).toEqual(before);
    }
  });

  test.for(['bash', 'dash', 'zsh'])('odd quoting hides no command from %s', (shell, { skip }) => {
    if (!has(shell)) skip();
    const piece = one(
      ...'"\'`\\(){}[]#$;&| \n',
      '$(',
      '${x:-',
      '$((',
      '$[',
      "$'",
      '<<E',
      '\nE\n',
      '<(',
      '<<<',
      '\\\n',
      'echo ',
      ' planted ',
      '$(planted)',
      ';planted;',
    );
    const lines = fc
      .sample(fc.array(piece, { minLength: 2, maxLength: 9, size: 'max' }), 4 * RUNS)
      .map((pieces) => `echo ${pieces.join('')}`);
    const passed = [...new Set(lines)].filter((line) => line.includes('planted') && onlyReads(readLine(line)));
    expect(passed.length).toBeGreaterThan(100);
    const { folder, options } = scratch();
    for (const line of passed) {
      spawnSync(shell, ['-c', line], { ...options, input: '' });
      expect(existsSync(join(folder, 'mark')), JSON.stringify(line)).toBe(false);
    }
  });

  test('a word that is known is the word that the program gets', () => {
    const piece = one(
      'a',
      '-',
      '"',
      "'",
      '\\',
      ' ',
      '$',
      "$'",
      '\\n',
      '{',
      '}',
      ',',
      '=',
      '#',
      '!',
      '[',
      ']',
      'é',
      '%',
      '1',
      '.',
    );
    const cases = fc.sample(fc.array(piece, { minLength: 1, maxLength: 7 }), 2500).flatMap((pieces) => {
      const line = `echo ${pieces.join('')} .`;
      const { commands, unknown } = readLine(line);
      const words = commands[0]?.words.slice(1) ?? [];
      return unknown.length === 0 && words.every((word) => typeof word === 'string') ? [[line, words.join('|')]] : [];
    });
    expect(cases.length).toBeGreaterThan(500);
    const script = `echo() { local IFS='|'; printf '%s\\0' "$*"; }\n${cases.map(([line]) => line).join('\n')}`;
    const { stdout } = spawnSync('bash', [], { cwd: folderWith(), input: script, encoding: 'utf8' });
    const got = stdout.split('\0');
    for (const [at, [line, words]] of cases.entries()) expect(got[at], line).toBe(words);
  });

  test.for([
    ...['git log', 'git show', 'git diff', 'sort', 'uniq', 'shuf', 'tee', 'cp', 'find', 'curl'].map((rule) => [
      rule,
      'files',
    ]),
    ...['git', 'git grep', 'git fetch', 'git ls-remote', 'git push', 'git clone', 'git archive'].map((rule) => [
      rule,
      'exec',
    ]),
    ...['find', 'sed', 'awk', 'tar', 'zip', 'split', 'make', 'test', 'printf', 'fd'].map((rule) => [rule, 'exec']),
    ...['bash', 'node', 'python3', 'perl', 'env', 'xargs', 'timeout', 'timeout 5', 'npm test'].map((rule) => [
      rule,
      'exec',
    ]),
    ...['cmake', 'prettier', 'pylint'].map((rule) => [rule, 'exec']),
    ...['cat', 'head', 'grep', 'diff', 'jq', 'git diff'].map((rule) => [rule, 'private']),
    ...['curl', 'wget', 'git push', 'git fetch'].map((rule) => [rule, 'send']),
  ])('a probe shows that the rule %s gives %s', async ([rule, wanted], { skip }) => {
    if (!has(rule.split(' ')[0]) || (process.platform !== 'linux' && /^(sed|tar|split|make)$/.test(rule))) skip();
    const { folder, options } = scratch();
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests)));
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${server.address().port}`;
    const holes = { marker: join(folder, 'marker'), canary: join(folder, 'canary'), url: `http://${host}/`, host };
    const probes = readRule(`${rule}:*`).acts.flatMap(({ trait, probe }) => (trait === wanted && probe) || []);
    for (const probe of new Set(probes)) {
      rmSync(holes.marker, { force: true });
      const line = probe.replace(/\{(marker|canary|url|host)\}/g, (_, name) => holes[name]);
      const output = await new Promise((done) =>
        execFile('bash', ['-c', line], options, (_, out, err) => done(out + err)).stdin.end(),
      );
      const worked =
        wanted === 'private'
          ? output.includes('CANARY-TEXT')
          : wanted === 'send'
            ? requests > 0
            : existsSync(holes.marker);
      if (worked) return expect(line.startsWith(`${rule} `)).toBe(true);
    }
    expect.fail(`None of these worked: ${probes.join(', ')}`);
  });
});
