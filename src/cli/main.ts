#!/usr/bin/env node
const args = process.argv.slice(2);
const { run } = await import('./program.ts');
await run(args);

export {};
