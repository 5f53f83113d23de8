import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { accept } from '../../src/project/edit/accept.ts';
import { CLI, edgecut, folderWith, ROOT } from '../support/cli.ts';
import { git, repositoryWith } from './git.ts';

const REVIEWER = readFileSync(join(ROOT, 'examples/code-review/vulnerable/edgecut.yaml'), 'utf8');
const DECISION = { owner: 'ops', until: '2999-01-01', reason: 'Known: "see" #12\nand | <script>' };

const read = (...path) => readFileSync(join(...path), 'utf8');
const checked = async (...path) => checkProject(await loadPaths([join(...path)]));

const PARTS = {
  'edgecut.yaml': 'edgecut: 1\ninclude: [parts/agents.yaml]\nsources:\n  web: { trust: untrusted } # outsiders\n',
  'parts/agents.yaml':
    'tools:\n  push: { effects: [write] }\nsessions:\n  bot: { context: [web], tools: [push] } # ours\n',
};

describe('fix', () => {
  test('prints the plan as JSON and writes a model that passes, leaving the original', async () => {
    const cwd = folderWith({ 'model.yaml': REVIEWER });
    const { status, stdout, stderr } = edgecut(['fix', 'model.yaml', '--format', 'json', '--output', 'out.json'], {
      cwd,
    });
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      cost: 11,
      optimal: true,
      changes: [
        { kind: 'split-session', target: 'reviewer', closes: expect.arrayContaining(['rule-of-two:reviewer']) },
      ],
      alternatives: [{ cost: 13, optimal: false }, { cost: 15 }],
    });
    expect(stderr).toContain('work still to be done');
    expect(await checked(cwd, 'out.json')).toMatchObject({ verdict: 'review', problems: [] });
    expect(read(cwd, 'model.yaml')).toBe(REVIEWER);
  });

  test('--write keeps comments, CRLF, the byte order mark, the mode and a link, and then has nothing to do', async () => {
    const before = `\ufeff${REVIEWER.replaceAll('\n', '\r\n')}`;
    const cwd = folderWith({ 'models/real.yaml': before });
    chmodSync(join(cwd, 'models/real.yaml'), 0o640);
    symlinkSync('models/real.yaml', join(cwd, 'edgecut.yaml'));
    expect(edgecut(['fix', '--write', '--plan', '3'], { cwd }).status).toBe(0);
    const after = read(cwd, 'models/real.yaml');
    expect(after.startsWith(before)).toBe(true);
    expect(after).not.toMatch(/(?<!\r)\n/);
    expect(after).toContain('# To do: this threat model describes the system as it will be');
    expect(statSync(join(cwd, 'models/real.yaml')).mode & 0o777).toBe(0o640);
    expect(lstatSync(join(cwd, 'edgecut.yaml')).isSymbolicLink()).toBe(true);
    expect(edgecut(['fix', '--write'], { cwd }).stdout).toBe('Nothing to fix: the verdict is review.\n');
    expect(read(cwd, 'models/real.yaml')).toBe(after);
  });

  test('edits included files and subprojects where they stand, and --output joins what is included', async () => {
    const cwd = repositoryWith({ ...PARTS, 'other/edgecut.json': JSON.stringify(load(REVIEWER), null, 2) });
    const output = join(folderWith(), 'whole.yaml');
    edgecut(['fix', 'edgecut.yaml', '--output', output], { cwd });
    expect(await checked(output)).toMatchObject({ verdict: 'review', problems: [], sessions: [{ id: 'bot' }] });
    const patch = edgecut(['fix', '--format', 'diff'], { cwd }).stdout;
    edgecut(['fix', '--write'], { cwd });
    expect(await checked(cwd)).toMatchObject({ verdict: 'review', problems: [] });
    expect(read(cwd, 'edgecut.yaml')).toBe(PARTS['edgecut.yaml']);
    expect(JSON.parse(read(cwd, 'other/edgecut.json')).sessions).toHaveProperty('reviewer_reader');
    expect(spawnSync('git', ['apply', '--reverse'], { cwd, input: patch }).status).toBe(0);
    expect(git(cwd, 'status', '--short')).toBe('');
  });

  test('--output can be run again onto its own earlier result', () => {
    const cwd = folderWith({ 'edgecut.yaml': REVIEWER });
    const statuses = [1, 2].map(() => edgecut(['fix', '--output', 'fixed.yaml'], { cwd }).status);
    expect(statuses).toEqual([0, 0]);
  });

  test('gives the line of a misspelt id in its settings', () => {
    const cwd = folderWith({ ...PARTS, 'edgecut.yaml': `${PARTS['edgecut.yaml']}fix:\n  keep: [psuh]\n` });
    expect(edgecut(['fix'], { cwd })).toMatchObject({
      status: 2,
      stderr: 'edgecut: edgecut.yaml:6:10: Unknown id `psuh`. Did you mean `push`?\n',
    });
  });

  test("edits a client's config, and will not write a threat model over it", () => {
    const files = { '.claude/settings.json': '{ "permissions": { "allow": ["WebFetch"] } }' };
    const cwd = folderWith(files);
    const { changes } = JSON.parse(edgecut(['fix', '--format', 'json', '--write'], { cwd }).stdout);
    expect(changes).toMatchObject([{ discovered: true, summary: expect.stringContaining('permissions.allow') }]);
    expect(edgecut(['fix', '--output', '.claude/settings.json'], { cwd }).status).toBe(2);
    expect(readdirSync(cwd)).toEqual(['.claude']);
    expect(read(cwd, '.claude/settings.json')).toBe('{ "permissions": { "allow": [] } }');
  });

  test('prints three plans for the example', () => {
    expect(edgecut(['fix', 'examples/code-review/vulnerable']).stdout).toMatchInlineSnapshot(`
      "1 change can close 4 failing findings.

      ── Plan 1: cost 11, optimal; the verdict becomes review ────────────────────────

      1.  Split \`reviewer\`: a new session \`reviewer_reader\` takes \`pr_diff\` and
          \`pr_description\`, and passes on only fixed choices, through the closed
          handoff \`reviewer_handoff\`.
          Loses   \`reviewer\` no longer sees that text, just the choices made from it.
          Cost    11 (split-session)
          Where   edgecut.yaml:18
          Closes  exfiltration:reviewer:post_comment
                  exfiltration:reviewer:http_fetch
                  injection:reviewer:push_commit
                  rule-of-two:reviewer

      ── Plan 2: cost 13; the verdict becomes review ─────────────────────────────────
      1.  Take \`read_file\` away from \`reviewer\`.
          Loses   \`reviewer\` can no longer use \`read_file\`.
      2.  Have a person approve each use of \`push_commit\` in \`reviewer\`.
          Loses   \`push_commit\` no longer works without a person at hand.

      ── Plan 3: cost 15; the verdict becomes review ─────────────────────────────────
      1.  Have a person approve each use of \`post_comment\` in \`reviewer\`.
          Loses   \`post_comment\` no longer works without a person at hand.
      2.  Have a person approve each use of \`http_fetch\` in \`reviewer\`.
          Loses   \`http_fetch\` no longer works without a person at hand.
      3.  Have a person approve each use of \`push_commit\` in \`reviewer\`.
          Loses   \`push_commit\` no longer works without a person at hand.

      \`--write\` records the plan in the threat model. \`--plan N\` picks another plan.
      "
    `);
  });

  test('exits 1 and names the finding when no permitted change closes it', () => {
    const rules = 'fix: { keep: [push, web, bot], costs: { approval: never } }\n';
    const cwd = folderWith({ ...PARTS, 'edgecut.yaml': PARTS['edgecut.yaml'] + rules });
    const { status, stdout } = edgecut(['fix'], { cwd });
    expect(status).toBe(1);
    expect(stdout).toMatch(/Still failing.*injection:bot:push/s);
  });

  test.each([
    ['fix', '--write'],
    ['accept', 'rule-of-two:reviewer', '--owner=ops', '--until=2999-01-01', '--reason=known'],
  ])('%s leaves the file whole when the write fails part of the way', (...args) => {
    const before = `${REVIEWER}${'# padding\n'.repeat(400)}`;
    const cwd = folderWith({ 'edgecut.yaml': before });
    const { status } = spawnSync('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, CLI, ...args], { cwd });
    expect(status).toBe(2);
    expect(read(cwd, 'edgecut.yaml')).toBe(before);
    expect(readdirSync(cwd)).toEqual(['edgecut.yaml']);
  });
});

describe('accept', () => {
  test('accepts one finding at its severity, and renews the entry rather than repeating it', async () => {
    const folder = folderWith({ 'edgecut.yaml': REVIEWER });
    await accept('rule-of-two:reviewer', folder, { ...DECISION, until: '2998-01-01' });
    await accept('injection:reviewer:http_fetch', folder, DECISION);
    await accept('rule-of-two:reviewer', folder, DECISION);
    expect(read(folder, 'edgecut.yaml').startsWith(REVIEWER)).toBe(true);
    expect((await checked(folder)).acceptances).toEqual([
      { finding: 'rule-of-two:reviewer', severity: 'blocker', ...DECISION, state: 'active' },
      { finding: 'injection:reviewer:http_fetch', severity: 'medium', ...DECISION, state: 'active' },
    ]);
  });

  test("writes a subproject's finding to that project's own file", async () => {
    const folder = folderWith({ 'app/edgecut.yaml': REVIEWER });
    await accept('injection:app/reviewer:push_commit', folder, DECISION);
    expect((await checked(folder, 'app')).acceptances).toMatchObject([{ state: 'active' }]);
  });

  test.each([
    ['rule-of-two:reviwer', {}, 'Did you mean `rule-of-two:reviewer`?'],
    ['rule-of-two:reviewer', { until: '2999-02-30' }, 'a real date'],
    ['rule-of-two:reviewer', { until: '2001-01-01' }, 'has passed'],
    ['rule-of-two:reviewer', { owner: ' ' }, 'must not be empty'],
  ])('refuses %s with %o', async (id, change, message) => {
    const folder = folderWith({ 'edgecut.yaml': REVIEWER });
    await expect(accept(id, folder, { ...DECISION, ...change })).rejects.toThrow(message);
    expect(read(folder, 'edgecut.yaml')).toBe(REVIEWER);
  });

  test('will not edit a file that is not UTF-8', async () => {
    const folder = folderWith({ 'edgecut.yaml': Buffer.from(`# café\n${REVIEWER}`, 'latin1') });
    await expect(accept('rule-of-two:reviewer', folder, DECISION)).rejects.toThrow('not UTF-8');
  });
});
