#!/usr/bin/env node
const args = process.argv.slice(2);

// The hook runs before and after every tool call, so it does without the command-line parser where it can.
const hook = args[0] === 'hook' ? await import('../gateway/hook/run.ts') : undefined;
const hookOptions = hook?.plainOptions(args.slice(1));
if (hook && hookOptions) await hook.runHook(hookOptions);
else await (await import('./program.ts')).run(args);

export {};
