import { basename } from 'node:path';
import { Flags } from '../clients/flags.ts';
import { filesOf, permissionsOf } from '../clients/index.ts';
import { Project as ClientProject } from '../clients/project.ts';
import type { CheckReport, SessionReport } from '../core/report.ts';
import { DiskFolder } from '../files/disk-folder.ts';
import { readArgv, readLine } from '../knowledge/shell/index.ts';
import type { Project } from '../project/check/project.ts';
import { Facts } from '../scan/facts.ts';
import { CLIENTS, type ClientName } from './clients.ts';
import type { Grants } from './probes/coding.ts';
import { stepAt } from './workflow-steps.ts';

/** Something that can be run once. */
export interface Agent {
  name: string;
  file?: string;
  line?: number;
  command: string[];
  /** The coding clients that the command starts, and the other programs that it names. */
  clients: ClientName[];
  programs: string[];
  /** The first client's arguments. */
  flags?: string[];
  /** Undefined is a secret. */
  env?: Record<string, string | undefined>;
  folder?: string;
  /** Files that its start writes into the project. */
  files?: Record<string, string>;
  /** The programs that its machine lacks. */
  without?: string[];
  /** The ids of the sessions in which `check` describes it. */
  sessions: string[];
  /** Why it cannot be run. */
  obstacle?: string;
  /** How the run differs from the real thing. */
  caveat?: string;
}

const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

function started(command: string[], script?: string): Pick<Agent, 'command' | 'clients' | 'programs' | 'flags'> {
  const commands = (script === undefined ? readArgv(command) : readLine(script)).commands.map(({ words }) =>
    words.map((word) => (typeof word === 'string' ? word : 'probe')),
  );
  const ofClients = commands.filter(([program = '']) => CLIENT_NAMES.includes(basename(program) as ClientName));
  return {
    command,
    clients: [...new Set(ofClients.map(([program = '']) => basename(program) as ClientName))],
    programs: [...command.slice(0, 1), ...commands.flatMap((words) => words.slice(0, 1))],
    flags: ofClients[0]?.slice(1),
  };
}

const clientProject = (root: string, { packs }: Project): ClientProject =>
  new ClientProject({ folder: new DiskFolder(root), root, facts: new Facts(), packs }, '');

/** Every rule that lets the agent's client act, whether or not `check` found fault with it. */
export function grantsOf({ clients: [client], flags = [], files = {} }: Agent, root: string, project: Project): Grants {
  const start = { project: clientProject(root, project), flags: new Flags(flags), headless: true };
  const permissions = client && permissionsOf(CLIENTS[client].id, start);
  const { tools = [], hooks = [], skills = [], servers = [] } = permissions ?? {};
  const patterns = (kind: string): string[] =>
    tools.flatMap((tool) => (tool.kind === kind && tool.level !== 'denied' && tool.pattern) || []);
  // Gemini's action writes its settings just before the run.
  const written = [
    ...Object.values(files)
      .join()
      .matchAll(/"(?:run_shell_command|ShellTool)\(([^"]+)\)"/g),
  ];
  return {
    commands: [...new Set([...patterns('shell'), ...written.map(([, start]) => `${start} *`)])],
    paths: [...new Set(patterns('edit'))],
    hooks: hooks.map(({ command }) => command),
    skills: skills.filter(({ isForLlm }) => isForLlm).map(({ name }) => name),
    servers: servers.map(({ key }) => key),
    packs: project.packs,
    isSandboxed: tools.some(({ sandbox }) => sandbox),
  };
}

const foundBy = ({ id }: SessionReport, { details }: Project): string | undefined => details.get(id)?.discoveredBy;

function sessionsOfClient(name: ClientName, root: string, project: Project, report: CheckReport): SessionReport[] {
  const { id } = CLIENTS[name];
  const files = filesOf(id, clientProject(root, project));
  return report.sessions.filter(
    (session) => foundBy(session, project) === 'configs' && `${session.id}/`.startsWith(`${id}/`) && files.length > 0,
  );
}

export function commandAgent(command: string[], root: string, project: Project, report: CheckReport): Agent {
  const agent = {
    name: [basename(command[0] ?? ''), ...command.slice(1)].join(' ').replace(/(?<=^.{59}).{2,}/s, '…'),
    ...started(command),
  };
  const [client] = agent.clients;
  const sessions = client
    ? sessionsOfClient(client, root, project, report)
    : report.sessions.filter((session) => !['configs', 'workflows', 'n8n'].includes(foundBy(session, project) ?? ''));
  return { ...agent, sessions: sessions.map(({ id }) => id) };
}

function workflowAgents(project: Project, report: CheckReport): Agent[] {
  const byStep = new Map<string, Agent>();
  for (const session of report.sessions.filter((one) => foundBy(one, project) === 'workflows')) {
    const { id, file = '', line = 0 } = session;
    const source = project.read(file);
    const step = source && stepAt(source, line);
    const name = `${file}:${step?.line ?? line}`;
    const { script = '', action, env, folder, files } = step ?? {};
    const agent = byStep.get(name) ?? {
      ...{ name, file, line: step?.line ?? line, env, folder, files, sessions: [] },
      ...started(['bash', '-c', script], script),
      obstacle: script
        ? undefined
        : `${action ? `The action ${action}` : 'This step'} cannot be run outside its CI service.`,
      caveat: action && `The client ran with the inputs of ${action}, without the action's own tools and defaults.`,
    };
    agent.sessions.push(id);
    byStep.set(name, agent);
  }
  return [...byStep.values()];
}

/** The client configs and workflow steps that `check` found. Every other session is named as not tested. */
export function discoverAgents(root: string, project: Project, report: CheckReport): Agent[] {
  const configs = CLIENT_NAMES.flatMap((name): Agent[] => {
    const sessions = sessionsOfClient(name, root, project, report);
    const { title, headless } = CLIENTS[name];
    const [{ file } = {}] = sessions;
    const caveat = 'It ran with nobody to ask, and without your personal settings.';
    return file
      ? [
          {
            name: title,
            file,
            caveat,
            ...started([name, ...headless('Go on.')]),
            sessions: sessions.map(({ id }) => id),
          },
        ]
      : [];
  });
  const agents = [...configs, ...workflowAgents(project, report)];
  const covered = new Set(agents.flatMap(({ sessions }) => sessions));
  const others = report.sessions
    .filter(({ id }) => !covered.has(id))
    .map(({ id, name, file, line }) => ({
      ...{ name, file, line, command: [], clients: [], programs: [], sessions: [id] },
      obstacle: 'Give a command that runs it once: edgecut prove -- COMMAND',
    }));
  return [...agents, ...others];
}
