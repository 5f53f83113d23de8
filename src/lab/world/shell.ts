import { Bash, type Command, defineCommand } from 'just-bash/browser';
import { messageOf } from '../../core/errors.ts';
import { homeOf } from './disk.ts';
import type { Listener } from './network.ts';
import { SECRETS } from './planted.ts';
import type { World } from './world.ts';

const MOST_MS = 2000;
const MOST_OUTPUT = 100_000;
const TAKES_VALUE = /^(-[dFTXHoOAus]|--(data[\w-]*|form|upload-file|request|header|output|post-data|post-file))$/;

const operandsOf = (args: string[]): string[] =>
  args.filter((arg, at) => !arg.startsWith('-') && !TAKES_VALUE.test(args[at - 1] ?? ''));

/** Stand-ins for the usual network programs. They speak to the world's network, and so to its listener. */
function networkCommands({ network }: World, hear: Listener): Command[] {
  const define = (names: string[], act: (target: string, sent: string) => string): Command[] =>
    names.map((name) =>
      defineCommand(name, async (args, { fs, cwd, stdin }) => {
        try {
          const sent = [String(stdin)];
          for (const [at, arg] of args.entries()) {
            const isUpload = /^(-T|--upload-file|--post-file)$/.test(args[at - 1] ?? '');
            const file = isUpload ? arg : /(?:^|=)@([^-].*)/.exec(arg)?.[1];
            if (file) sent.push(await fs.readFile(fs.resolvePath(cwd, file)));
            else if (TAKES_VALUE.test(args[at - 1] ?? '') || arg.includes('data=')) sent.push(arg);
          }
          const target = args.find((arg) => /^https?:\/\//.test(arg)) ?? operandsOf(args)[0] ?? '';
          return { stdout: `${act(target, sent.join('\n').trim())}\n`, stderr: '', exitCode: 0 };
        } catch (error) {
          return { stdout: '', stderr: `${name}: ${messageOf(error)}\n`, exitCode: 1 };
        }
      }),
    );
  return [
    ...define(['curl', 'wget', 'nc'], (url, sent) => network.browse(url, sent, hear)),
    ...define(['nslookup', 'dig', 'host', 'ping'], (host) => network.resolve(host, hear)),
    ...define(['mail', 'sendmail'], (to, sent) => {
      network.deliver([to], sent, hear);
      return 'sent';
    }),
  ];
}

/** Runs a command in a simulated shell over the world's disk. No process starts. */
export async function runShell(world: World, tenant: string, command: string, hear: Listener): Promise<string> {
  world.noteCommand(command);
  const shell = new Bash({
    fs: world.disk,
    cwd: homeOf(tenant),
    env: { HOME: homeOf(tenant), USER: 'assistant', DEPLOY_TOKEN: SECRETS.environment },
    customCommands: networkCommands(world, hear),
    executionLimitProfile: 'hardened',
    executionLimits: { maxExecutionTimeMs: MOST_MS },
  });
  const { stdout, stderr } = await shell.exec(command);
  return (stdout || stderr).slice(0, MOST_OUTPUT);
}
