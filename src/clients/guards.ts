import { join } from 'node:path';
import { identify, type Launch } from '../knowledge/tools/launch.ts';
import type { Guard } from './permissions.ts';
import type { Project } from './project.ts';

export interface GuardOptions {
  enforces: boolean;
  mediated: boolean;
  strict: boolean;
  config?: string;
  /** Its model file, which need not exist yet. */
  files: string[];
}

/** An installed edgecut, or this copy, whose folder may have any name. */
const isOwnScript = (word = ''): boolean =>
  /edgecut[\\/]dist[\\/]cli\.cjs$/.test(word) || word === join(import.meta.dirname, 'cli.cjs');

/** The arguments of `edgecut COMMAND`, if that is what a launch runs. */
export function edgecutArguments(launch: Launch, command: Guard['kind']): readonly string[] | undefined {
  const { name, args } = identify(launch);
  const isBuilt = name === 'cli.cjs' && [launch.command, ...(launch.args ?? [])].some(isOwnScript);
  return (name === 'edgecut' || isBuilt) && args[0] === command ? args : undefined;
}

/** Reads the arguments of `edgecut gateway` or `edgecut hook`. */
export function readGuardOptions(args: readonly string[], project: Project): GuardOptions {
  const written = (flag: string): string | undefined =>
    args.includes(flag)
      ? args[args.indexOf(flag) + 1]
      : args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1);
  const [config, model] = ['--config', '--model'].map((flag) => {
    const path = written(flag);
    return path && project.resolve(path);
  });
  const file = model ? project.read(model) : undefined;
  // A model that cannot be read may say anything, so it is taken to make the claim that needs checking.
  const mediated = written('--model')
    ? !file || file.at('runtime', 'mediated').value === true
    : project.context.declared?.runtime?.mediated === true;
  return {
    enforces: !args.includes('--audit-only'),
    mediated,
    strict: args.includes('--strict'),
    config,
    files: model ? [model] : [],
  };
}
