#!/usr/bin/env node
// Compiling is a third of a small check, and Node 20 keeps no compiled code. So the build records it, and this uses it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

// On any other Node or machine the folder does not exist, and the command simply compiles as usual.
const CACHE = join(__dirname, 'compiled', `${process.version}-${process.platform}-${process.arch}`);
const isRecording = process.env.EDGECUT_RECORD_COMPILED === '1';
const loadAsUsual = require.extensions['.js'];

require.extensions['.cjs'] = (module, file) => {
  const cache = join(CACHE, basename(file));
  const cachedData = dirname(file) === __dirname && existsSync(cache) ? readFileSync(cache) : undefined;
  if (!cachedData && !isRecording) return loadAsUsual(module, file);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  script.runInThisContext()(module.exports, require, module, file, __dirname);
  if (!isRecording) return;
  mkdirSync(CACHE, { recursive: true });
  process.setMaxListeners(0);
  process.on('exit', () => writeFileSync(cache, script.createCachedData()));
};

require('./main.cjs');
