// How the bundle of `check` is cut, so that a small check loads few files and nothing that it does not use.
import { relative, resolve } from 'node:path';
import type { ChunkingContext, OutputOptions, Plugin } from 'rolldown';

const STAND_IN = '\0no-child-process';

/** Keeps two packages from loading parts of Node that they do not need here. */
export function leanPackages(): Plugin {
  return {
    name: 'lean-packages',
    // commander imports this, and with it streams and sockets, for a kind of subcommand that edgecut does not have.
    resolveId: (id, importer = '') =>
      id === 'node:child_process' && /[/\\]commander[/\\]/.test(importer) ? STAND_IN : null,
    load: (id) => (id === STAND_IN ? 'export {};' : null),
    // The one `import()` that is left would start Node's loader of ES modules.
    transform: {
      filter: { id: /[/\\]web-tree-sitter\.js$/ },
      handler: (code) => code.replace('await import("module")', 'process.getBuiltinModule("module")'),
    },
  };
}

/** A file of the bundle, and the paths in `src` that go into it. The first that fits counts. */
const FILES: [name: string, paths: RegExp][] = [
  ['pack-schema', /^knowledge\/(?:.*\/schema|packs\/(?:read|row))\.ts/],
  ['client-$1', /^clients\/(?!claude-code)([\w-]+)\/.*/],
  ['clients', /^(?:clients\/(?!locations)|knowledge\/tools\/snapshot).*/],
  ['more-secrets', /^guards\/secrets\/(?:personal-data|national-ids|checksums|known-values)\.ts/],
  ['shell', /^(?:knowledge\/shell\/|enforce\/hook\/(?:light-parser|plain-line)).*/],
  ['tool-inference', /^knowledge\/tools\/inference\/.*/],
  ['tool-labels', /^knowledge\/(?:tools\/(?!traits)|secret-names).*/],
  ['configs', /^scan\/(?:configs\/(?!scanner)|elements\/(?!tools)).*/],
  ['workflow-remedies', /^scan\/workflows\/remedies\/.*/],
  ['workflow-shell', /^scan\/workflows\/(?:shell\/|script\/(?:program|script)\.|runner\/script-run|values\/flow).*/],
  ['workflow-scripts', /^scan\/workflows\/script\/(?!engine).*/],
  ['workflow-expressions', /^scan\/workflows\/values\/(?:expression|compare)\.ts/],
  [
    'llm-signs',
    /^(?:scan\/workflows\/(?:reader|syntax\/|run\/slice|agents\/(?:signs|programs)|script\/engine)|knowledge\/workflows\/).*/,
  ],
  ['workflows', /^scan\/workflows\/(?!scanner|scan\.|links).*/],
  ['syntax-$1', /^code\/syntax\/(python|script).*/],
  ['modules', /^code\/(?:modules\/|syntax\/embedded).*/],
  ['grammars', /^code\/syntax\/(?:grammars|flat-tree)\.ts/],
  ['libraries', /^knowledge\/libraries\/.*/],
  ['taint', /^code\/(?!languages).*/],
  ['source-tools', /^scan\/source\/(?:behaviour\/|emit\/(?:tools|output-schema)\.|frameworks\/tools).*/],
  ['source-objects', /^scan\/source\/evaluate\/(?:bindings|builtins|collections|expressions|functions|members)\.ts/],
  ['source', /^scan\/source\/(?!scanner).*/],
  ['yaml', /^files\/(?:simple-yaml|yaml)\.ts/],
  ['$1', /^files\/(json|full-yaml|toml)\.ts/],
  [
    'threat-model',
    /^(?:scan\/model-file\/read|core\/model\/(?:check-\w+|surely-fits|parse)|project\/check\/corrections)\.ts/,
  ],
  [
    'seldom',
    /^(?:core\/spelling|core\/model\/(?:closed-schema|rename)|project\/check\/combine|report\/terminal\/comparison|report\/changes)\.ts/,
  ],
];
/** What these import goes into one file, unless it is listed above. */
const CORE = [
  'cli/program.ts',
  'cli/commands/check.ts',
  'project/check/walk.ts',
  'report/terminal/check.ts',
  'scan/workflows/scan.ts',
  'scan/n8n/scan.ts',
  'files/document.ts',
  'knowledge/tools/traits.ts',
];

function listedFile(id: string): string | undefined {
  const path = relative('src', id).replaceAll('\\', '/');
  const bundled = /node_modules\/@?([^/]+)/.exec(path)?.[1];
  if (bundled) return `package-${bundled}`;
  const [name = '', paths] = FILES.find(([, each]) => each.test(path)) ?? [];
  return paths && path.replace(paths, name);
}

/** Puts each module into the file that is listed for it, and all else that the roots import into the file `core`. */
export function splitInto(
  core: string,
  roots: readonly string[],
  listed: (id: string) => string | undefined,
): OutputOptions['codeSplitting'] {
  let reached: Set<string> | undefined;
  const name = (id: string, context: ChunkingContext): string | undefined => {
    if (!reached) {
      reached = new Set(roots.map((root) => resolve('src', root)));
      for (const each of reached)
        for (const next of context.getModuleInfo(each)?.importedIds ?? []) if (!listed(next)) reached.add(next);
    }
    return reached.has(id) ? core : listed(id);
  };
  return { groups: [{ name, debugName: 'start-up', includeDependenciesRecursively: false }] };
}

/** Node starts minified CommonJS sooner than ES modules, and ASCII sooner than UTF-8. Functions keep their names. */
export function quickOutput(): OutputOptions {
  return {
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    minify: { mangle: { keepNames: true } },
    charset: 'ascii',
    codeSplitting: splitInto('core', CORE, listedFile),
  };
}
