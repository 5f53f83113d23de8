import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The SQLite of the lab's make-believe bank looks for its WebAssembly beside the code that loads it. */
export default async function copySqlite(): Promise<string[]> {
  const wasm = fileURLToPath(import.meta.resolve('@sqlite.org/sqlite-wasm/sqlite3.wasm'));
  cpSync(wasm, 'dist/sqlite3.wasm');
  return [wasm];
}
