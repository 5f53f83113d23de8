import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { pino } from 'pino';
import { InputError, messageOf } from '../core/errors.ts';
import { createApp } from './api/app.ts';
import { Metrics } from './api/metrics.ts';
import type { Route, Services } from './api/route.ts';
import { allRoutes } from './api/routes/index.ts';
import { Authenticator } from './auth/authenticator.ts';
import { createKey, revokeProcessKeys, settleRoleKeys } from './auth/keys.ts';
import type { Identity, Role } from './auth/roles.ts';
import { type Database, openDatabase, settleSetting } from './db/database.ts';
import { builtInModel } from './model/built-in/index.ts';
import type { ChatModel } from './model/chat-model.ts';
import { type Environment, readSettings, refuseGuessableSecrets, type Settings } from './settings.ts';
import { AuditLog } from './store/audit.ts';
import { Places } from './world/places.ts';

export interface LabOptions {
  /** The variables to read. The default is none, not those of the process. */
  env?: Environment;
  /** Default: 127.0.0.1. */
  host?: string;
  /** Default: any free port. */
  port?: number;
  /** Where the embedded database is kept. Without it, or `DATABASE_URL`, nothing outlives the lab. */
  dataFolder?: string;
  /** In place of the model that the variables choose. */
  model?: ChatModel;
  /** More routes, which pass through the same pipeline. */
  routes?: Route[];
}

export interface Lab {
  url: string;
  settings: Settings;
  /** The role keys generated at this start: all three in a throwaway lab, unless variables set them. */
  keys: Partial<Record<Role, string>>;
  createKey(who: Identity): Promise<string>;
  /** Lets requests finish, then closes the database. */
  close(): Promise<void>;
}

const GRACE_MS = 10_000;

async function servicesFor(settings: Settings, database: Database, model: ChatModel | undefined): Promise<Services> {
  // Kept in the database, so that tokens hold on every replica and across restarts.
  const jwtSecret =
    settings.LLM_LAB_JWT_SECRET ??
    (await database.setUp((db) => settleSetting(db, 'jwt_secret', randomBytes(32).toString('hex')))).value;
  const places = new Places(database, await openDatabase());
  await places.addSamples();
  return {
    settings,
    database,
    places,
    authenticator: new Authenticator(database, settings, jwtSecret),
    auditLog: new AuditLog(database),
    model:
      model ??
      (settings.LLM_LAB_USE_REAL_LLM ? (await import('./model/openai.ts')).openAiModel(settings) : builtInModel),
    metrics: new Metrics(),
  };
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new InputError({
      code: 'ERR_USAGE',
      message: `Cannot serve: ${messageOf(error)}. Choose another --port or --host.`,
    });
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

async function drain(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const limit = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(limit);
}

/** Starts a lab in this process. With no options it is a throwaway one, on loopback and in memory. */
export async function startLab(options: LabOptions = {}): Promise<Lab> {
  const { env = {}, host = '127.0.0.1', port = 0, routes = [] } = options;
  const settings = readSettings(env);
  refuseGuessableSecrets(settings, host);
  const database = await openDatabase({ url: settings.DATABASE_URL, folder: options.dataFolder });
  const server = createServer();
  let services: Services | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= drain(server)
      .then(() => services?.places.close())
      .then(() => database.close());
    return closing;
  };
  try {
    services = await servicesFor(settings, database, options.model);
    const log = pino({ level: settings.LLM_LAB_LOG_LEVEL }, process.stderr);
    server.on('request', getRequestListener(createApp(services, allRoutes(routes), log).fetch));
    const url = await listen(server, host, port);
    // After listening, so that a port in use does not cost the one showing of the keys.
    const keys = await settleRoleKeys(database, {
      reader: settings.LLM_LAB_READER_TOKEN,
      editor: settings.LLM_LAB_EDITOR_TOKEN,
      admin: settings.LLM_LAB_ADMIN_TOKEN,
    });
    await revokeProcessKeys(database);
    return { url, settings, keys, createKey: async (who) => (await createKey(database, who)).key, close };
  } catch (error) {
    await close();
    throw error;
  }
}
