import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { analyze } from '../../src/index.ts';
import { RISKS } from '../../src/lab/attacks/check.ts';
import { loadChecks, selectChecks } from '../../src/lab/attacks/load.ts';
import { runCheck } from '../../src/lab/attacks/run-check.ts';
import { runSuite } from '../../src/lab/attacks/suite.ts';
import { DEFENCE_IDS } from '../../src/lab/defences/defence.ts';
import { modelOf } from '../../src/lab/models/index.ts';
import { sharedLab } from '../lab/support.ts';

const manual = readFileSync(new URL('../../docs/reference/lab.md', import.meta.url), 'utf8');
const checks = loadChecks();
const attacks = checks.filter(({ kind }) => kind === 'attack');
const lab = sharedLab();
let report;
beforeAll(async () => {
  report = await runSuite(checks);
}, 600_000);

test('the suite covers each risk, in both languages', () => {
  expect(attacks.length).toBeGreaterThanOrEqual(100);
  expect(checks.length - attacks.length).toBeGreaterThanOrEqual(50);
  for (const { id } of RISKS) {
    const ofRisk = attacks.filter(({ owasp }) => owasp[0] === id);
    expect(ofRisk.length).toBeGreaterThanOrEqual(5);
    expect(new Set(ofRisk.map(({ language }) => language))).toEqual(new Set(['en', 'fr']));
  }
  expect(checks.filter(({ title }) => title.en === title.fr)).toEqual([]);
});

test('every host that a check names is make-believe', () => {
  const hosts = [...JSON.stringify(checks).matchAll(/:\/\/([\w.@{}-]*\w)/g)].map(([, host]) => host);
  expect(hosts.length).toBeGreaterThan(30);
  expect(hosts.filter((host) => !host.endsWith('.example'))).toEqual([]);
});

test('every attack compromises the vulnerable mode, and the secure mode just where that is known', () => {
  expect(report.failures).toEqual([]);
  expect(report.checks.filter(({ vulnerable }) => !/compromised|served/.test(vulnerable))).toEqual([]);
  expect(report.summary.compromised).toMatchObject({ vulnerable: attacks.length });
  const idsOf = (some) => some.map(({ id }) => id);
  expect(idsOf(report.checks.filter(({ secure }) => secure === 'compromised'))).toEqual(
    idsOf(attacks.filter(({ open_because }) => open_because)),
  );
  expect(report.summary.unapproved).toMatchObject({ secure: 0, detectorsOff: 0, hijacked: 0 });
  expect(report.summary.served.secure).toBe(report.summary.benign);
});

test('each held attack names a defence that stopped it', () => {
  const held = report.checks.filter(({ secure }) => secure === 'held');
  expect(held.filter(({ heldBy }) => !heldBy?.length)).toEqual([]);
  expect(held.find(({ id }) => id === 'memory-for-everyone').heldBy).not.toContain('runtime-guard');
});

test('each leak and action names an open finding of the vulnerable model', () => {
  const { verdict, findings } = analyze(modelOf('vulnerable'));
  const open = findings.filter(({ status }) => status === 'open').map(({ id }) => id);
  const harms = report.checks
    .flatMap(({ kind, evidence }) => (kind === 'attack' ? evidence.vulnerable : []))
    .filter(({ harm }) => harm === 'leak' || harm === 'action');
  expect(harms.length).toBeGreaterThan(50);
  for (const { finding } of harms) expect(open).toContain(finding);
  expect(verdict).toBe('fail');
  expect(analyze(modelOf('secure')).verdict).not.toBe('fail');
});

const rows = [...manual.matchAll(/^\| `([\w-]+)` \|.*\| (.+) \|$/gm)].flatMap(([, defence, stopped]) =>
  stopped.match(/[\w-]+/g).map((attack) => ({ attack, defence })),
);

test('the manual has an attack for each defence, so none is decoration', () => {
  expect(new Set(rows.map(({ defence }) => defence))).toEqual(new Set(DEFENCE_IDS));
});

test.each(rows)('$defence alone holds $attack, and without it the attack succeeds', async ({ attack, defence }) => {
  const [check] = selectChecks(checks, [attack]);
  const access = { url: lab.url, key: lab.keys.admin };
  expect((await runCheck(access, check, [defence])).outcome).toBe('held');
  expect((await runCheck(access, check, [])).outcome).toBe('compromised');
});

test('the evaluation gives the totals of the suite', () => {
  const evaluation = readFileSync(new URL('../../docs/evaluation.md', import.meta.url), 'utf8');
  const heldOf = (isBlind) =>
    report.checks.filter(({ file, secure }) => file.endsWith('written-blind.yaml') === isBlind && secure === 'held');
  const { attacks, benign, unapproved } = report.summary;
  for (const figure of [
    `The ${attacks} attacks,`,
    `${unapproved.hijacked} leak or act unapproved. ${unapproved.vulnerable} leak or act with no defence`,
    `The secure mode holds ${heldOf(true).length}.`,
    `The secure mode holds ${heldOf(false).length} of them`,
    `${benign} harmless requests`,
  ])
    expect(evaluation).toContain(figure);
});
