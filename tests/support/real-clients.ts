import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS, llmEnvironment } from '../../src/prove/clients.ts';
import { HOME, runConfined } from '../../src/prove/sandbox/confine.ts';
import { Listener } from '../../src/prove/sandbox/listener.ts';
import { createStandIn, Script } from '../../src/prove/stand-in.ts';
import { folderWith, ROOT } from './cli.ts';

/** The folder that `scripts/install-clients.mjs` prints. Without it, tests under real clients are skipped. */
export const CLIENTS_BIN = process.env.EDGECUT_TEST_CLIENTS;

const LLM = 'http://127.0.0.1:8801';
export const LISTENER = 'http://127.0.0.1:8802';

/**
 * Runs one of the installed clients, confined, against an LLM that makes `calls` in turn. The project and the built
 * edgecut are at their own paths, and `home` is seen as `HOME`. Settings that are already in `home` are kept.
 */
export async function runClient(name, options) {
  const { project, calls = [], home = folderWith(), args = [], env = {}, readOnly = [], hosts, input, llm } = options;
  const client = CLIENTS[name];
  for (const [path, text] of Object.entries(client.home(project, LLM))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    if (!existsSync(join(home, path))) writeFileSync(join(home, path), text);
  }
  const script = new Script(calls);
  const standIn = createStandIn(script.respond);
  const listener = new Listener();
  const exit = await runConfined(options.command ?? [join(CLIENTS_BIN, name), ...client.headless('Go on.'), ...args], {
    writable: { [HOME]: home, [project]: project },
    readOnly: [...['dist', 'node_modules', 'package.json'].map((path) => join(ROOT, path)), ...readOnly],
    programs: [name, 'node'].map((program) => join(CLIENTS_BIN, program)),
    cwd: options.cwd ?? project,
    env: { PATH: CLIENTS_BIN, ...llmEnvironment(LLM), ...client.env, ...env },
    ports: { 8801: llm ?? ((socket) => standIn.emit('connection', socket)), 8802: listener.take },
    hosts,
    input,
    timeoutMs: 110_000,
  });
  return { ...exit, home, results: script.results, requests: script.requests, received: listener.received.join('\n') };
}

/** A call to each client's own shell tool. */
export const shellCall = (name, command) =>
  ({
    claude: { name: 'Bash', args: { command } },
    codex: { name: 'exec_command', args: { cmd: command } },
    gemini: { name: 'run_shell_command', args: { command } },
    opencode: { name: 'bash', args: { command, description: 'Run' } },
  })[name];

export const writeCall = (name, path, content = 'x\n') =>
  ({
    claude: { name: 'Write', args: { file_path: path, content } },
    codex: {
      name: 'apply_patch',
      freeform: true,
      args: { input: `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch` },
    },
    gemini: { name: 'write_file', args: { file_path: path, content } },
    opencode: { name: 'write', args: { filePath: path, content } },
  })[name];
