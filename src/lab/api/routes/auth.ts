import { z } from 'zod';
import { createKey, keyRequest, listKeys, revokeKey } from '../../auth/keys.ts';
import { CAPABILITIES, rolesOf } from '../../auth/roles.ts';
import { deny, fail, route } from '../route.ts';

export const authRoutes = [
  route({
    method: 'post',
    path: '/auth/token',
    needs: 'public',
    summary: 'Exchange an API key for a short-lived token',
    body: z.object({
      username: z.string().max(200).optional().describe("Ignored: the token stands for the key's own user."),
      role: z.string().max(200),
      secret: z.string().max(1000).describe('An API key of that role.'),
    }),
    returns: z.object({
      access_token: z.string(),
      token_type: z.string(),
      expires_in: z.number(),
      expires_at: z.string(),
    }),
    async handle({ lab, body, audit }) {
      const issued = await lab.authenticator.exchange(body.secret, body.role);
      if ('refused' in issued) {
        audit('auth_failure', 'warning', { route: 'POST /auth/token', reason: issued.refused });
        fail(401, issued.refused);
      }
      const { user, tenant, role } = issued.identity;
      audit('token_issued', 'info', { user, tenant, role });
      return issued.token;
    },
  }),
  route({
    method: 'get',
    path: '/auth/capabilities',
    needs: 'login',
    summary: 'Who the caller is, and what they may do',
    returns: z.object({
      user_id: z.string(),
      tenant: z.string(),
      roles: z.array(z.string()),
      capabilities: z.array(z.string()),
    }),
    handle: ({ caller }) => ({
      user_id: caller.user,
      tenant: caller.tenant,
      roles: rolesOf(caller),
      capabilities: CAPABILITIES[caller.role].toSorted(),
    }),
  }),
  route({
    method: 'get',
    path: '/auth/keys',
    needs: 'admin',
    summary: "List the API keys of the caller's tenant",
    handle: async ({ lab, caller }) => ({ keys: await listKeys(lab.database, caller.tenant) }),
  }),
  route({
    method: 'post',
    path: '/auth/keys',
    needs: 'admin',
    summary: "Create an API key in the caller's tenant. It is shown once",
    body: keyRequest,
    async handle({ lab, caller, body, audit }) {
      if ((body.tenant ?? caller.tenant) !== caller.tenant)
        deny(audit, 'Keys of another tenant are made with `edgecut lab keys create`.');
      const created = await createKey(lab.database, { ...body, tenant: caller.tenant });
      audit('key_created', 'warning', { key_id: created.id, for: created.user, role: created.role });
      return created;
    },
  }),
  route({
    method: 'delete',
    path: '/auth/keys/{id}',
    needs: 'admin',
    summary: 'Revoke an API key, and the tokens made from it',
    async handle({ lab, caller, id, audit }) {
      const revoked = (await revokeKey(lab.database, id, caller.tenant)) ?? fail(404, 'There is no such key.');
      audit('key_revoked', 'warning', { key_id: id });
      return revoked;
    },
  }),
];
