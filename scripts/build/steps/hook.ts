import { build } from 'rolldown';
import { fileImports } from '../file-imports.ts';

/**
 * The hook starts a process before and after every tool call. Node loads one CommonJS file much faster than the
 * command's graph of ES modules, so the hook gets one, with the rest of edgecut left to the command.
 */
export default async function bundleHook(): Promise<string[]> {
  const { output } = await build({
    input: 'src/enforce/hook/run.ts',
    platform: 'node',
    // To set up a class's fields, V8 parses the whole class a second time. Before ES2022 the constructor sets them.
    transform: { target: 'es2021', assumptions: { setPublicClassFields: true } },
    plugins: [fileImports()],
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: 'hook.cjs',
      chunkFileNames: 'hook-[name].cjs',
      minify: true,
      // One character outside ASCII makes Node decode the file, and V8 keep it at twice the size.
      charset: 'ascii',
    },
  });
  return output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
}
