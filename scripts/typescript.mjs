// Lets Node 20 run this repository's scripts and benchmarks: node --import ./scripts/typescript.mjs FILE.ts
import { register } from 'node:module';

register('./typescript-loader.mjs', import.meta.url);
