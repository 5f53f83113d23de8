// How the bundle of `check` is cut, so that a small check loads few files and nothing that it does not use.
import { resolve } from 'node:path';
import type { ChunkingContext, OutputOptions, Plugin } from 'rolldown';

/** Modules that are slow to load and often unused, with their functions. Each is loaded at the first call to one. */
const DEFERRED: Record<string, string[]> = {
  tldts: ['parse'],
  unbash: ['forEachChild', 'parse'],
  'jsonc-parser': ['parse', 'parseTree', 'printParseErrorCode', 'visit'],
  'node:crypto': ['createHash', 'randomUUID'],
  'node:os': ['availableParallelism', 'homedir', 'tmpdir', 'userInfo'],
  'src/core/model/problems.ts': ['modelProblems', 'problemsWith'],
  'src/files/full-yaml.ts': ['parseFullYaml'],
  'src/files/toml.ts': ['parseToml'],
  'src/scan/workflows/remedies/index.ts': ['remediesFor'],
};
/** commander imports this, and with it streams and sockets, for a kind of subcommand that edgecut does not have. */
const UNUSED = 'node:child_process';
const STAND_IN = '\0deferred:';

const isOurs = (importer: string): boolean => !/^\0|node_modules/.test(importer);
const fileOf = (name: string): string => `deferred-${name.replace(/(?:\/index)?\.ts$/, '').replace(/^.*\//, '')}.cjs`;

export function deferredModules(): Plugin {
  const byPath = new Map(Object.keys(DEFERRED).map((name) => [name.startsWith('src/') ? resolve(name) : name, name]));
  return {
    name: 'deferred-modules',
    resolveId(id, importer) {
      if (!importer) return null;
      if (importer.startsWith(STAND_IN)) return { id, external: true };
      if (id === UNUSED && /[/\\]commander[/\\]/.test(importer)) return STAND_IN + UNUSED;
      const name = isOurs(importer) && byPath.get(id.startsWith('.') ? resolve(importer, '..', id) : id);
      return name ? STAND_IN + name : null;
    },
    // The one `import()` that is left would start Node's loader of ES modules.
    transform: {
      filter: { id: /[/\\]web-tree-sitter\.js$/ },
      handler: (code) => code.replace('await import("module")', 'process.getBuiltinModule("module")'),
    },
    load(id) {
      if (!id.startsWith(STAND_IN)) return null;
      const name = id.slice(STAND_IN.length);
      if (name === UNUSED) return 'export {};';
      const isBuiltIn = name.startsWith('node:');
      if (!isBuiltIn)
        this.emitFile({
          type: 'chunk',
          id: name.startsWith('src/') ? resolve(name) : name,
          fileName: fileOf(name),
          preserveSignature: 'allow-extension',
        });
      const load = `const load = () => (loaded ??= require('${isBuiltIn ? name : `./${fileOf(name)}`}'));`;
      const functions = DEFERRED[name]?.map((each) => `export const ${each} = (...args) => load().${each}(...args);`);
      return ['let loaded;', load, ...(functions ?? [])].join('\n');
    },
  };
}

/** Each of these gets one file for all that it imports, less what an earlier one has. */
const TOGETHER: Record<string, string[]> = {
  core: ['cli/program.ts', 'cli/commands/check.ts', 'project/check/walk.ts', 'report/terminal/check.ts'],
  documents: ['files/yaml.ts', 'files/json.ts', 'files/document.ts'],
  'threat-model': ['scan/model-file/read.ts'],
};

function homesOf(context: ChunkingContext): Map<string, string> {
  const homes = new Map<string, string>();
  for (const [name, roots] of Object.entries(TOGETHER)) {
    const reached = new Set(roots.map((root) => resolve('src', root)));
    for (const id of reached) {
      if (!homes.has(id)) homes.set(id, name);
      for (const next of context.getModuleInfo(id)?.importedIds ?? []) reached.add(next);
    }
  }
  return homes;
}

/** Node starts minified CommonJS sooner than ES modules, and ASCII sooner than UTF-8. Functions keep their names. */
export function quickOutput(): OutputOptions {
  let homes: Map<string, string> | undefined;
  const name = (id: string, context: ChunkingContext): string | undefined => {
    homes ??= homesOf(context);
    return homes.get(id);
  };
  return {
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    minify: { mangle: { keepNames: true } },
    charset: 'ascii',
    codeSplitting: { groups: [{ name, debugName: 'start-up', includeDependenciesRecursively: false }] },
  };
}
