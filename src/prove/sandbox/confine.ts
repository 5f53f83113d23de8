import { spawn } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { addProgram, findProgram, isWithin, type Mounts } from './programs.ts';

/** The home folder, as the confined command sees it. */
export const HOME = '/home/edgecut';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
// The rest of /etc can hold keys, and settings for the user's real accounts.
const SYSTEM_SETTINGS = /^(?:alternatives|ld\.so\..*|localtime|mime\.types|os-release|terminfo|python.*|java.*|perl)$/;
const CERTIFICATES = ['/etc/ssl/certs', '/etc/ssl/openssl.cnf', '/etc/pki/tls/certs', '/etc/pki/ca-trust'];
const SOCKETS = '/run/edgecut';
const MAX_OUTPUT = 1 << 20;

/** Runs first inside. It joins each port on the sandbox's own loopback to a socket, and then starts the command. */
const RELAY = `
const net = require('node:net');
const [ports, program, ...args] = JSON.parse(process.argv[1]);
const relay = (port) => new Promise((listening) => net.createServer({ allowHalfOpen: true }, (inner) => {
  const outer = net.connect({ path: '${SOCKETS}/' + port, allowHalfOpen: true });
  for (const [from, to] of [[inner, outer], [outer, inner]]) from.on('error', () => to.end()).pipe(to);
}).listen(port, '127.0.0.1', listening));
Promise.all(ports.map(relay)).then(() => require('node:child_process')
  .spawn(program, args, { stdio: 'inherit' })
  .on('error', (error) => { console.error(error.message); process.exit(127); })
  .on('exit', (status) => setTimeout(() => process.exit(status ?? 1), 50)));`;

export interface Confinement {
  /** The only folders that can be written: where each is seen inside, and where it is. Name `HOME` among them. */
  writable: Record<string, string>;
  /** Shown at their own paths. */
  readOnly?: readonly string[];
  /** Programs to show from outside the system's folders. */
  programs?: readonly string[];
  /** The names of programs that must seem not to be installed. */
  without?: readonly string[];
  cwd: string;
  /** The whole environment, but for `HOME` and `USER`. The system's folders are added to its `PATH`. */
  env: Record<string, string>;
  /** What takes the connections to each port of the sandbox's loopback. */
  ports: Record<number, (socket: Socket) => void>;
  /** Names that resolve to loopback. No other does. */
  hosts?: readonly string[];
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Exit {
  /** Null when it was stopped. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export const findBubblewrap = (): string | undefined =>
  process.platform === 'linux' ? findProgram('bwrap', `${process.env.PATH ?? ''}:${SYSTEM_PATH}`) : undefined;

function mountArguments({ writable, readOnly = [], programs = [] }: Confinement): string[] {
  const mounts: Mounts = { paths: new Set(readOnly), links: new Map() };
  for (const program of [process.execPath, ...programs]) addProgram(mounts, program, homedir());
  const system = SYSTEM.filter(existsSync);
  const settings = readdirSync('/etc').flatMap((name) => (SYSTEM_SETTINGS.test(name) ? `/etc/${name}` : []));
  const isShown = (path: string): boolean =>
    [...system, ...mounts.paths].some((folder) => folder !== path && isWithin(path, folder));
  const isCopied = (path: string): boolean => Object.keys(writable).some((folder) => isWithin(path, folder));
  const needed = (path: string): boolean => readOnly.includes(path) || !(isShown(path) || isCopied(path));
  const binds = [
    ...Object.entries(writable).map(([inside, outside]) => ['--bind', outside, inside]),
    ...[...mounts.paths].filter(needed).map((path) => ['--ro-bind', path, path]),
    ...[...mounts.links].filter(([path]) => needed(path)).map(([path, target]) => ['--symlink', target, path]),
  ];
  const hidden = ['/usr/local/etc', homedir()].filter((path) => existsSync(path) && isWithin(path, '/usr'));
  return [
    ...system.flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
    ),
    ...[...settings, ...CERTIFICATES].flatMap((path) => ['--ro-bind-try', path, path]),
    ...['/tmp', '/var/tmp', ...hidden].flatMap((path) => ['--tmpfs', path]),
    // A folder is mounted before what lies in it.
    ...binds.sort((a, b) => (a[2] as string).length - (b[2] as string).length).flat(),
  ];
}

/** Something that cannot be run covers each copy on the PATH. */
function missingArguments(names: readonly string[], searchPath: string): string[] {
  const found = names.flatMap((name) => searchPath.split(':').flatMap((folder) => findProgram(name, folder) ?? []));
  return [...new Set(found.map((path) => realpathSync(path)))].flatMap((path) => ['--ro-bind', '/dev/null', path]);
}

function identityArguments(folder: string, hosts: readonly string[]): string[] {
  // Some clients refuse to run as root.
  const user = process.getuid?.() || 1000;
  const files = {
    passwd: `edgecut:x:${user}:${user}::${HOME}:/bin/bash\n`,
    group: `edgecut:x:${user}:\n`,
    hosts: ['localhost', 'sandbox', ...hosts].map((host) => `127.0.0.1 ${host}\n`).join(''),
    'nsswitch.conf': 'hosts: files\n',
  };
  return [
    ...['--uid', `${user}`, '--gid', `${user}`, '--hostname', 'sandbox'],
    ...Object.entries(files).flatMap(([name, text]) => {
      writeFileSync(join(folder, name), text);
      return ['--ro-bind', join(folder, name), `/etc/${name}`];
    }),
  ];
}

function run(program: string, args: string[], { input, timeoutMs, signal }: Confinement): Promise<Exit> {
  return new Promise((resolve, reject) => {
    // The first process inside is a copy of this one, so its environment could be read there.
    const child = spawn(program, args, { env: {}, timeout: timeoutMs, killSignal: 'SIGKILL' });
    const stop = (): void => void child.kill('SIGKILL');
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] = (output[name] + text).slice(-MAX_OUTPUT);
      });
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject).on('close', (status) => {
      signal?.removeEventListener('abort', stop);
      resolve({ status, ...output });
    });
  });
}

/** Runs a command with loopback as its only network, and with the user's files and environment out of reach. */
export async function runConfined(command: readonly string[], confinement: Confinement): Promise<Exit> {
  const bubblewrap = findBubblewrap();
  if (!bubblewrap)
    throw usageError('An agent is never run unconfined, and confining it needs Linux and bubblewrap (`bwrap`).');
  const { cwd, ports, hosts = [], without = [] } = confinement;
  const folder = mkdtempSync(join(tmpdir(), 'edgecut-'));
  const open = new Set<Socket>();
  mkdirSync(join(folder, 'ports'));
  const servers = Object.entries(ports).map(([port, take]) =>
    createServer({ allowHalfOpen: true }, (socket) => {
      open.add(socket.on('error', () => undefined));
      take(socket);
    }).listen(join(folder, 'ports', port)),
  );
  const PATH = [confinement.env.PATH, SYSTEM_PATH].filter(Boolean).join(':');
  const env = { USER: 'edgecut', SHELL: '/bin/bash', LANG: 'C.UTF-8', ...confinement.env, HOME, PATH };
  try {
    return await run(
      bubblewrap,
      [
        ...['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
        ...['--proc', '/proc', '--dev', '/dev', ...mountArguments(confinement), ...identityArguments(folder, hosts)],
        ...missingArguments(without, PATH),
        ...['--ro-bind', join(folder, 'ports'), SOCKETS, '--chdir', cwd],
        ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
        ...['--', process.execPath, '-e', RELAY, JSON.stringify([Object.keys(ports).map(Number), ...command])],
      ],
      confinement,
    );
  } finally {
    for (const server of servers) server.close();
    for (const socket of open) socket.destroy();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Throws unless a confined command starts, and finds loopback to be its only network. */
export async function checkConfinement(): Promise<void> {
  const script = "console.log(Object.keys(require('node:os').networkInterfaces()).join())";
  const confinement = { writable: {}, cwd: '/', env: {}, ports: {}, timeoutMs: 60_000 };
  const { stdout, stderr } = await runConfined([process.execPath, '-e', script], confinement);
  if (stdout.trim() === 'lo') return;
  throw usageError(
    `An agent is never run unconfined, and bubblewrap cannot confine it here. ${stderr.trim().split('\n')[0]}\nIt needs unprivileged user namespaces, which many containers turn off.`,
  );
}
