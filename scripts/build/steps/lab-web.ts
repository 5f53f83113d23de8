import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { fileImports } from '../file-imports.ts';

const PAGE = 'src/lab/web/page';

/** The lab's web interface: one page, one script and one style sheet. */
export default async function bundlePage(): Promise<string[]> {
  const { output } = await build({
    input: fileURLToPath(new URL('../../../src/lab/web/page/main.tsx', import.meta.url)),
    platform: 'browser',
    plugins: [fileImports()],
    output: { file: 'dist/web/page.js', format: 'esm', minify: true },
  });
  const sheets = readdirSync(`${PAGE}/styles`).sort();
  writeFileSync('dist/web/page.css', sheets.map((name) => readFileSync(`${PAGE}/styles/${name}`, 'utf8')).join(''));
  for (const name of ['index.html', 'icon.svg']) cpSync(`${PAGE}/${name}`, `dist/web/${name}`);
  return output[0].moduleIds;
}
