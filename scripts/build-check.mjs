// Builds `edgecut check` alone, for the GitHub Action and the pre-commit hook, and installs just the packages it takes.
//   node scripts/build-check.mjs FOLDER   writes FOLDER/cli.cjs and what it loads
//   node scripts/build-check.mjs --hash   prints a hash of all that goes into that build
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { register } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const INPUTS = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'edgecut.schema.json',
  'docs/reference/rules.md',
  'scripts',
  'src',
];
const BUILDERS = ['rolldown', 'js-yaml'];

function hashOfInputs() {
  const hash = createHash('sha256');
  const add = (path) => {
    if (!statSync(join(ROOT, path)).isDirectory()) hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)));
    else for (const name of readdirSync(join(ROOT, path)).sort()) add(`${path}/${name}`);
  };
  INPUTS.forEach(add);
  return hash.digest('hex').slice(0, 32);
}

/** Installs some of the project's packages, at the versions in its lock file. */
function install(command, names) {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const all = Object.entries({ ...manifest.dependencies, ...manifest.devDependencies });
  const { name, version, description, type } = manifest;
  const dependencies = Object.fromEntries(all.filter(([each]) => names.includes(each)));
  writeFileSync('package.json', JSON.stringify({ name, version, description, type, dependencies }));
  cpSync(join(ROOT, 'package-lock.json'), 'package-lock.json');
  execSync(`npm ${command} --ignore-scripts --no-audit --no-fund`, { stdio: ['ignore', 2, 2] });
}

async function buildCheck(folder) {
  const work = mkdtempSync(join(tmpdir(), 'edgecut-build-'));
  for (const path of INPUTS) cpSync(join(ROOT, path), join(work, path), { recursive: true });
  process.chdir(work);
  install('ci', BUILDERS);
  register(pathToFileURL(join(work, 'scripts/typescript-loader.mjs')));
  const { bundleCheck } = await import(pathToFileURL(join(work, 'scripts/build/check-alone.ts')));
  install('install', [...BUILDERS, ...(await bundleCheck({ isSurvey: true }))]);
  await bundleCheck({ isSurvey: false });
  cpSync('dist', folder, { recursive: true });
  process.chdir(ROOT);
  rmSync(work, { recursive: true, force: true });
}

if (process.argv[2] === '--hash') console.log(hashOfInputs());
else await buildCheck(resolve(process.argv[2]));
