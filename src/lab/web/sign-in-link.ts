import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { fail, type Route, route } from '../api/route.ts';
import { createProcessKey, digest, revokeKey, WEB_USER } from '../auth/keys.ts';
import { DEFAULT_TENANT, type Identity } from '../auth/roles.ts';
import type { Database } from '../db/database.ts';
import type { Lab } from '../index.ts';

export const LINK_MINUTES = 15;
const HOLDER: Identity = { user: WEB_USER, role: 'admin', tenant: DEFAULT_TENANT };

/** Elsewhere the lab's output is likely to be a log that others read, or its operator has chosen how admins log in. */
function isPersonal({ url, settings }: Lab): boolean {
  return (
    /^(127(\.\d+){3}|localhost|\[::1\])$/.test(new URL(url).hostname) &&
    settings.LLM_LAB_AUTH_MODE === 'static' &&
    settings.LLM_LAB_PROXY_HOPS === 0 &&
    !settings.LLM_LAB_ADMIN_TOKEN &&
    !settings.DATABASE_URL
  );
}

/** A link that signs one browser in as an admin. Its code is in the fragment, which a browser sends to no server. */
export class SignInLink {
  #offer: { hash: string; ends: number } | undefined;
  #issued: { database: Database; id: string } | undefined;

  readonly route: Route = route({
    method: 'post',
    path: '/lab/sign-in',
    needs: 'public',
    summary: "Exchange the code of the lab's sign-in link for a key",
    body: z.object({ code: z.string().max(200) }),
    handle: async ({ lab: { database }, body, audit }) => {
      if (this.#offer?.hash !== digest(body.code) || Date.now() > this.#offer.ends) {
        const reason = 'The sign-in link is unknown, used or expired.';
        audit('auth_failure', 'warning', { route: 'POST /lab/sign-in', reason });
        fail(401, reason);
      }
      this.#offer = undefined;
      const { id, key } = await createProcessKey(database, HOLDER);
      this.#issued = { database, id };
      audit('key_created', 'warning', { ...HOLDER, key_id: id, for: HOLDER.user });
      return { id, key };
    },
  });

  /** Gives the link, if this lab is one that a person runs for themselves. */
  offer(lab: Lab): string | undefined {
    if (!isPersonal(lab)) return undefined;
    const code = randomBytes(18).toString('base64url');
    this.#offer = { hash: digest(code), ends: Date.now() + LINK_MINUTES * 60_000 };
    return `${lab.url}/#/sign-in/${code}`;
  }

  async revoke(): Promise<void> {
    if (this.#issued) await revokeKey(this.#issued.database, this.#issued.id);
  }
}
