import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// One file for each package that ships no licence text, or that embeds other people's code: `scope+name.txt`.
const OUR_ENTRIES = 'scripts/build/notices';
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

function packageFolder(modulePath: string): string | undefined {
  return /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(modulePath.replaceAll('\\', '/'))?.[0];
}

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => join(folder, entry.name));
  const ours = join(OUR_ENTRIES, `${name.replace('/', '+')}.txt`);
  if (existsSync(ours)) files.push(ours);
  if (files.length === 0) throw new Error(`${name} is bundled but has no licence text. Add ${ours}.`);
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(file, 'utf8').trim())].join('\n\n');
}

/** Bundling is redistribution, so the licence of every bundled package ships with it. */
export function writeNotices(modulePaths: readonly string[]): void {
  const folders = new Set(modulePaths.flatMap((path) => packageFolder(path) ?? []));
  const notices = [...folders].map(notice).sort();
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
