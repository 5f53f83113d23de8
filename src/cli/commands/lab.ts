import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import type { KeyAdmin } from '../../lab/auth/key-admin.ts';
import { DEFAULT_TENANT, ROLES, type Role } from '../../lab/auth/roles.ts';

interface LabFlags {
  port: number;
  host: string;
  data: string;
  checks?: string[];
}

function portNumber(written: string): number {
  if (/^\d+$/.test(written) && Number(written) < 65_536) return Number(written);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}

async function serve({ port, host, data, checks }: LabFlags): Promise<void> {
  const { startLab } = await import('../../lab/index.ts');
  const { webRoutes } = await import('../../lab/web/index.ts');
  const { LINK_MINUTES, SignInLink } = await import('../../lab/web/sign-in-link.ts');
  const signIn = new SignInLink();
  const routes = [...webRoutes(checks), signIn.route];
  const lab = await startLab({ env: process.env, host, port, dataFolder: data, routes });
  const stop = (): Promise<void> =>
    signIn
      .revoke()
      .finally(lab.close)
      .then(() => process.exit());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  const link = signIn.offer(lab);
  const keys = Object.entries(lab.keys).map(([role, key]) => `  ${role.padEnd(6)}  ${key}`);
  const lines = [
    `edgecut lab is at ${lab.url} (API: ${lab.url}/docs)`,
    lab.settings.LLM_LAB_ENABLE_VULNERABLE_DEMO
      ? 'The vulnerable side is on, for admins, in a make-believe world.'
      : 'The vulnerable side is off. LLM_LAB_ENABLE_VULNERABLE_DEMO=true turns it on.',
    ...(keys.length > 0
      ? ['', 'API keys, shown only this once:', ...keys]
      : ['For a new API key: edgecut lab keys create --role admin']),
    ...(link ? ['', `Open this link to sign in. It works once, within ${LINK_MINUTES} minutes:`, `  ${link}`] : []),
  ];
  console.log(lines.join('\n'));
}

async function manageKeys(command: Command, job: (admin: KeyAdmin) => Promise<string>): Promise<void> {
  const { withKeyAdmin } = await import('../../lab/auth/key-admin.ts');
  console.log(await withKeyAdmin(process.env, command.optsWithGlobals<LabFlags>().data, job));
}

export function define(command: Command): void {
  command
    .option('--port <number>', 'the port to serve on; 0 takes a free one', portNumber, 8000)
    .option('--host <address>', 'the address to serve on', '127.0.0.1')
    .option('--data <folder>', 'where the embedded database is kept; DATABASE_URL chooses PostgreSQL', '.edgecut/lab')
    .option('--checks <paths...>', 'check files or folders for the web interface, in place of the built-in suite')
    .action(serve);
  const keys = command
    .command('keys')
    .description('List, create and revoke API keys')
    .configureHelp({ showGlobalOptions: true });
  keys
    .command('list', { isDefault: true })
    .description('List the keys, without their secret part')
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(({ format }: { format: string }, self: Command) =>
      manageKeys(self, async (admin) =>
        format === 'json' ? JSON.stringify(await admin.list(), null, 2) : admin.table(),
      ),
    );
  keys
    .command('create')
    .description('Create a key and print it, once')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
    .option('--user <name>', 'whose it is (default: lab-ROLE)')
    .option('--tenant <name>', 'whose documents it sees', DEFAULT_TENANT)
    .action(({ role, tenant, user = `lab-${role}` }: { role: Role; tenant: string; user?: string }, self: Command) =>
      manageKeys(self, (admin) => admin.create({ role, tenant, user })),
    );
  keys
    .command('revoke <id>')
    .description('Revoke a key, and the tokens made from it')
    .action((id: string, _flags: unknown, self: Command) =>
      manageKeys(self, async (admin) => {
        if (await admin.revoke(id)) return `Revoked ${id}.`;
        throw new InputError({ code: 'ERR_USAGE', message: 'No key has that id. `edgecut lab keys` lists them.' });
      }),
    );
}
