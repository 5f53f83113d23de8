#!/usr/bin/env node
const args = process.argv.slice(2);

/** The hook's own bundle, which `scripts/build/steps/hook.ts` puts beside this file. */
const loadHook = (): typeof import('../gateway/hook/run.ts') =>
  process.getBuiltinModule('node:module').createRequire(import.meta.url)('./hook.cjs');

// The hook runs before and after every tool call, so it does without the command-line parser where it can.
const hookOptions = args[0] === 'hook' ? loadHook().plainOptions(args.slice(1)) : undefined;
if (hookOptions) await loadHook().runHook(hookOptions, () => import('../gateway/hook/make-policy.ts'));
else await (await import('./program.ts')).run(args);

export {};
