import { build } from 'rolldown';
import { fileImports } from './file-imports.ts';
import { stableShapes } from './stable-shapes.ts';

const ENTRY = '\0check-alone';
const OTHER_COMMAND = /^\.\/commands\/(?!check\.ts)[^/]+\.ts$/;
const PACKAGE = /^(?!node:)(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;

/** Bundles the command with no subcommand but `check` into `dist`. A survey writes nothing, and names the packages needed. */
export async function bundleCheck({ isSurvey }: { isSurvey: boolean }): Promise<string[]> {
  const packages = new Set<string>();
  await build({
    input: { cli: ENTRY, worker: './src/cli/worker.ts' },
    platform: 'node',
    write: !isSurvey,
    resolve: { mainFields: ['module', 'main'] },
    checks: { eval: false, ineffectiveDynamicImport: false },
    plugins: [
      {
        name: 'check-alone',
        resolveId(id, importer) {
          const name = isSurvey && PACKAGE.exec(id)?.[0];
          if (name) packages.add(name);
          return id === ENTRY
            ? id
            : name || (importer?.endsWith('program.ts') && OTHER_COMMAND.test(id))
              ? { id, external: true }
              : null;
        },
        load: (id) =>
          id === ENTRY
            ? `import { run } from ${JSON.stringify(`${process.cwd()}/src/cli/program.ts`)}; run(process.argv.slice(2));`
            : null,
      },
      stableShapes(),
      fileImports(),
    ],
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
    },
  });
  return [...packages];
}
