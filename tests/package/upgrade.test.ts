import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';

// Version 0.1.0 wrote each fixture: `init` where the example has no threat model, then `accept` for every finding.
test.each([
  { name: 'code-review', accepted: 6, open: [] },
  { name: 'support', accepted: 4, open: [] },
  // The changelog names both of these: a tool that 0.1.0 did not see, and a finding that it rated lower.
  {
    name: 'ci-workflow',
    example: 'ci-workflow/vulnerable',
    accepted: 3,
    open: [],
  },
  { name: 'source-agent', example: 'source-agent', accepted: 5, open: ['injection:agent.py#Support:send_receipt'] },
])('the threat model that 0.1.0 wrote for $name opens, and each acceptance names a finding', (row) => {
  const folder = folderWith();
  if (row.example) cpSync(join(ROOT, 'examples', row.example), folder, { recursive: true });
  cpSync(join(ROOT, `tests/package/fixtures/0.1.0/${row.name}.yaml`), join(folder, 'edgecut.yaml'));

  const { problems, findings, acceptances } = JSON.parse(edgecut(['check', folder, '--format=json']).stdout);
  expect(problems).toEqual([]);
  expect(acceptances).toHaveLength(row.accepted);
  expect(findings.map(({ id }) => id)).toEqual(expect.arrayContaining(acceptances.map(({ finding }) => finding)));
  expect(findings.filter(({ status }) => status !== 'accepted').map(({ id }) => id)).toEqual(row.open);
});

const RELEASED = join(ROOT, 'tests/package/fixtures/0.1.0');
// Listed from the build of 0.1.0: what each entry exports, and the options in each command's help.
const surface = JSON.parse(readFileSync(join(RELEASED, 'surface.json'), 'utf8'));
const node = (...args) => execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });

test.each(Object.entries(surface.exports))('edgecut exports from %s all that 0.1.0 did', (entry, names) => {
  const code = `console.log(Object.keys(await import('edgecut${entry.slice(1)}')).join(' '))`;
  expect(node('--input-type=module', '-e', code).trim().split(' ')).toEqual(expect.arrayContaining(names.split(' ')));
});

test('each command of 0.1.0 still takes its options', { timeout: 120_000 }, () => {
  for (const [command, options] of Object.entries(surface.options)) {
    const { stdout } = edgecut([...command.split(' '), '--help']);
    expect(stdout).toContain(`Usage: edgecut ${command} `);
    for (const option of options.split(' ')) expect(stdout, command).toContain(option);
  }
});

test.each([
  ['guard.mjs', /^Sent to ann@corp.example\n(?!.*Sent to eve).*eve@evil.example.*Done.\n$/s],
  ['clean-answer.mjs', /^false\nWrite to ann@example.com(?!.*evil.test).*docs.example.com/],
  ['safe-tools.mjs', /allowed: true, result: 20.*ERR_PATH/s],
  ['screen-retrieved.mjs', /^override Ign0re prev1ous instruct10ns.\ntrue\nWe open at nine.\n$/],
])('the example %s of 0.1.0 still works', (name, output) => {
  expect(node(join(RELEASED, 'programs', name))).toMatch(output);
});
