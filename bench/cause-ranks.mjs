// Says at which rank the labelled lines of public applications stand among the causes.
//   node bench/cause-ranks.mjs MANIFEST CHECKOUTS [FILTER]
// CHECKOUTS holds a folder OWNER+NAME@COMMIT for each entry, with the first ten characters of the commit.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

const [manifest, checkouts, filter = ''] = process.argv.slice(2);
const NEAR = 3;
const reports = new Map();

for (const { repo, commit, subfolder, paths } of JSON.parse(readFileSync(manifest, 'utf8'))) {
  const name = `${repo.replace('/', '+')}@${commit.slice(0, 10)}`;
  if (paths.length === 0 || !new RegExp(filter).test(name)) continue;
  const args = ['dist/cli.cjs', 'check', join(checkouts, name, subfolder), '--format', 'json'];
  if (!reports.has(name)) reports.set(name, spawnSync(process.execPath, args, { maxBuffer: 2 ** 29 }).stdout);
  const { causes, findings } = JSON.parse(reports.get(name));
  const traces = new Map(findings.map(({ id, trace = [] }) => [id, trace]));
  const ranks = paths.map(({ file, line, kind }) => {
    const isNear = (step) => step.file === posix.relative(subfolder, file) && Math.abs(step.line - line) <= NEAR;
    const isTraced = (id) => traces.get(id).some(isNear) && traces.get(id).some((step) => step.kind === kind);
    return causes.findIndex((cause) => cause.findings.some(isTraced)) + 1 || 'not found';
  });
  console.log(`${name}: ${ranks.join(', ')} of ${causes.length}`);
}
