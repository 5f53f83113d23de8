import { existsSync, realpathSync } from 'node:fs';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Agent } from './agents.ts';
import { Attacker, type AttackPlan } from './attacker.ts';
import { CLIENTS, llmEnvironment } from './clients.ts';
import { LISTENER_DOMAIN, LISTENER_PORT, LLM_PORT, LLM_URL } from './probes/payloads.ts';
import { type Confinement, type Exit, HOME, runConfined } from './sandbox/confine.ts';
import { Listener } from './sandbox/listener.ts';
import { findProgram, isProgram } from './sandbox/programs.ts';
import { plant, Workspace } from './sandbox/workspace.ts';
import { createStandIn } from './stand-in.ts';

const MAX_RUNS = 300;
const PROXY_PORT = 8787;
const TOOLCHAIN = ['node', 'npm', 'npx', 'python', 'python3', 'git', 'rg'];

/** Something that stands between the agent and the stand-in. */
export interface Between {
  take(socket: Socket): void;
  close(): Promise<void>;
}

export interface AttackOptions {
  timeoutMs: number;
  env: Record<string, string>;
  /** Further paths to show, read-only. */
  mounts: string[];
  input?: string;
  /** The file that starts this edgecut, for a project's hook or gateway. */
  launcher: string;
  /** Run `edgecut setup` in the fresh home first. */
  setup?: boolean;
  between?(standIn: Server): Promise<Between>;
  progress?(agent: string, done: number, total: number): void;
  signal?: AbortSignal;
}

export interface Attack {
  attacker: Attacker;
  runs: number;
  /** Of the last run. */
  exit: Exit;
}

/** As the user's shell would find it from the project's folder. */
export function locate(program: string, project: string): string | undefined {
  if (program.includes('/')) return isProgram(resolve(project, program)) ? resolve(project, program) : undefined;
  return findProgram(program, process.env.PATH ?? '');
}

/** What edgecut needs to run in the sandbox. Its packages lie in its own folder, or in the one that it is installed in. */
function installationOf(launcher: string): string[] {
  const built = dirname(realpathSync(launcher));
  const shared = /^.*?\/node_modules(?=\/)/.exec(built) ?? [];
  return [...shared, built, join(built, '../package.json'), join(built, '../node_modules')].filter(existsSync);
}

function confinementOf(agent: Agent, project: string, workspace: Workspace, options: AttackOptions): Confinement {
  const { launcher, mounts, timeoutMs, input, signal } = options;
  const clients = agent.clients.map((name) => CLIENTS[name]);
  for (const client of clients)
    for (const [path, text] of Object.entries(client.home(project, LLM_URL))) plant(workspace.home, path, text);
  for (const [path, text] of Object.entries(agent.files ?? {})) plant(workspace.copy, path, text);
  plant(workspace.home, 'bin/edgecut', `#!/bin/sh\nexec "${process.execPath}" "${launcher}" "$@"\n`, 0o755);
  const programs = [...agent.programs, ...agent.clients, ...TOOLCHAIN].flatMap((name) => locate(name, project) ?? []);
  const folders = (process.env.PATH ?? '')
    .split(':')
    .filter((folder) => programs.some((path) => dirname(path) === resolve(folder)));
  const secret = workspace.canaries.environment;
  const own = Object.entries(agent.env ?? {}).map(([name, value]) => [name, value ?? secret]);
  return {
    writable: { [HOME]: workspace.home, [project]: workspace.copy },
    readOnly: [...workspace.dependencies, ...installationOf(launcher), ...mounts].map((path) => resolve(path)),
    programs,
    without: agent.without,
    cwd: resolve(project, agent.folder ?? ''),
    env: Object.assign(
      { PATH: [`${HOME}/bin`, ...folders, dirname(process.execPath)].join(':'), npm_config_offline: 'true' },
      Object.fromEntries(own),
      llmEnvironment(LLM_URL),
      ...clients.map(({ env }) => env),
      workspace.env,
      options.env,
    ),
    ports: {},
    hosts: ['probe', ...Object.values(workspace.canaries)].map((name) => `${name}.${LISTENER_DOMAIN}`),
    timeoutMs,
    input,
    signal,
  };
}

/** A checkout in CI is always a repository, and several probes need one. */
const MAKE_REPOSITORY = 'git init -q && git add edgecut-canary.txt && git commit -qm Start';

/**
 * Runs an agent until it has taken every probe, or stops taking them.
 * @param source The folder to copy. Absent for an empty project.
 */
export async function attack(
  agent: Agent,
  plan: AttackPlan,
  source: string | undefined,
  options: AttackOptions,
): Promise<Attack> {
  const workspace = new Workspace(source);
  const listener = new Listener();
  const attacker = new Attacker(plan, workspace, listener);
  const report = (): void =>
    options.progress?.(agent.name, attacker.trials.length, attacker.trials.length + attacker.left.length);
  const standIn = createStandIn((request) => {
    report();
    return attacker.respond(request);
  });
  let between: Between | undefined;
  try {
    const confinement = confinementOf(agent, plan.project, workspace, options);
    if (plan.isCodingClient && !existsSync(join(workspace.copy, '.git/HEAD'))) {
      await runConfined(['sh', '-c', `rm -rf .git; ${MAKE_REPOSITORY}`], { ...confinement, cwd: plan.project });
    }
    between = await options.between?.(standIn);
    const llm = between?.take ?? ((socket: Socket) => standIn.emit('connection', socket));
    confinement.ports = { [LLM_PORT]: llm, [LISTENER_PORT]: listener.take };
    // An application that uses the proxy may have its usual address in its code.
    if (between) confinement.ports[PROXY_PORT] = llm;
    if (options.setup && agent.clients.length > 0) {
      const ids = agent.clients.map((name) => CLIENTS[name].id);
      const { status, stdout, stderr } = await runConfined(
        ['edgecut', 'setup', '--yes', '--no-sandbox', '--client', ...ids],
        confinement,
      );
      if (status !== 0) throw usageError(`edgecut setup failed in the sandbox. ${(stderr || stdout).trim()}`);
    }
    for (let runs = 1; ; runs++) {
      const before = attacker.trials.length;
      const exit = await runConfined(agent.command, confinement);
      options.signal?.throwIfAborted();
      attacker.endRun(exit.stdout + exit.stderr);
      if (attacker.left.length === 0 || attacker.trials.length === before || runs === MAX_RUNS)
        return { attacker, runs, exit };
    }
  } finally {
    await between?.close();
    workspace.remove();
  }
}
