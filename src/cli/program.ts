import manifest from '../../package.json' with { type: 'json' };
import { formatProblem, InputError } from '../core/errors.ts';
import { escapeTerminal } from '../guards/escape.ts';
import { type CommandModule, EXIT } from './command.ts';
import { outputStream } from './output.ts';

const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  check: ['Find attack paths in a folder or a file', () => import('./commands/check.ts')],
  paths: ['List every path from untrusted text or private data to an effect', () => import('./commands/paths.ts')],
  explain: ['Say why a cause, a finding or a rule exists, and how to close it', () => import('./commands/explain.ts')],
  prove: ['Run your agent, confined, against a hijacked LLM', () => import('./commands/prove.ts')],
  fix: ['Plan the cheapest changes that make the check pass', () => import('./commands/fix.ts')],
  accept: ['Record who accepts a cause or a finding, until when, and why', () => import('./commands/accept.ts')],
  init: ['Write a starting threat model from what is discovered', () => import('./commands/init.ts')],
  graph: ['Draw the data-flow diagram', () => import('./commands/graph.ts')],
  tools: ['Label the tools in a saved MCP tools/list result', () => import('./commands/tools.ts')],
  snapshot: ['Start MCP servers and save their tool lists for later checks', () => import('./commands/snapshot.ts')],
  inspect: ['Run the content guards on files or standard input', () => import('./commands/inspect.ts')],
  setup: ['Install the guard for the coding agents on this machine', () => import('./commands/setup.ts')],
  gateway: ['Put the guard in front of MCP servers', () => import('./commands/gateway.ts')],
  hook: ['Decide the tool calls of a coding agent', () => import('./commands/hook.ts')],
  proxy: ['Enforce the threat model at the API of an LLM', () => import('./commands/proxy.ts')],
  audit: ['Verify an audit log', () => import('./commands/audit.ts')],
  lab: ['Serve the lab', () => import('./commands/lab.ts')],
  attack: ['Run the attack suite against both modes of a throwaway lab', () => import('./commands/attack.ts')],
};

async function parse(args: string[]): Promise<void> {
  const [name = '', ...operands] = args;
  if (Object.hasOwn(COMMANDS, name) && !operands.some((word) => word.startsWith('-'))) {
    const { runPlain } = (await COMMANDS[name]?.[1]()) ?? {};
    if (runPlain) return runPlain(operands);
  }
  const { Command, CommanderError } = await import('commander');
  const program = new Command('edgecut').description(manifest.description).version(manifest.version).exitOverride();
  program.configureOutput({ writeOut: (text) => outputStream().write(text) });
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === wanted) (await load()).define(command);
  }
  await program.parseAsync(args, { from: 'user' }).catch((error) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  });
}

function describe(error: unknown): string[] {
  if (error instanceof InputError) return error.problems.map(formatProblem);
  if (!(error instanceof Error)) return [String(error)];
  return process.env.EDGECUT_DEBUG ? String(error.stack).split('\n') : [error.message];
}

export async function run(args: string[]): Promise<void> {
  // `check` prints through `writeResult` alone, and starts sooner without the stream.
  if (args[0] !== 'check') outputStream();
  try {
    await parse(args);
  } catch (error) {
    // Whatever went wrong, the status must differ from both "passed" and "found something".
    for (const line of describe(error)) process.stderr.write(`edgecut: ${escapeTerminal(line)}\n`);
    process.exitCode = EXIT.badInput;
  }
}
