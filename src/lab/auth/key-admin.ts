import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/errors.ts';
import { type Database, now, openDatabase } from '../db/database.ts';
import { type Environment, readSettings } from '../settings.ts';
import { AuditLog } from '../store/audit.ts';
import { createKey, type KeyRecord, keyRequest, listKeys, revokeKey } from './keys.ts';
import type { Identity } from './roles.ts';

/** Key management for whoever can open the database. It spans all tenants, and is audited as the API's is. */
export class KeyAdmin {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  list(): Promise<KeyRecord[]> {
    return listKeys(this.#database);
  }

  async table(): Promise<string> {
    const rows = [
      ['ID', 'ROLE', 'USER', 'TENANT', 'CREATED', 'STATE'],
      ...(await this.list()).map((key) => [
        key.id,
        key.role,
        key.user,
        key.tenant,
        key.created_at.slice(0, 10),
        key.revoked_at ? 'revoked' : 'active',
      ]),
    ];
    const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    return rows
      .map((row) =>
        row
          .map((cell, column) => cell.padEnd(width(column)))
          .join('  ')
          .trimEnd(),
      )
      .join('\n');
  }

  async create(who: Identity): Promise<string> {
    const issues = keyRequest.safeParse(who).error?.issues;
    if (issues)
      throw new InputError(
        issues.map(({ path, message }) => ({ code: 'ERR_USAGE', message: `--${path.join()} ${message}.` })),
      );
    const created = await createKey(this.#database, who);
    await this.#audit('key_created', created);
    return created.key;
  }

  async revoke(id: string): Promise<boolean> {
    const revoked = await revokeKey(this.#database, id);
    if (revoked) await this.#audit('key_revoked', revoked);
    return revoked !== undefined;
  }

  #audit(event: string, { id, user, role, tenant }: KeyRecord): Promise<void> {
    const details = { key_id: id, for: user, role, tenant, by: 'command line' };
    return new AuditLog(this.#database).append([
      { timestamp: now(), event, severity: 'warning', correlation_id: randomUUID(), details },
    ]);
  }
}

export async function withKeyAdmin<T>(
  env: Environment,
  folder: string,
  job: (admin: KeyAdmin) => Promise<T>,
): Promise<T> {
  const database = await openDatabase({ url: readSettings(env).DATABASE_URL, folder });
  try {
    return await job(new KeyAdmin(database));
  } finally {
    await database.close();
  }
}
