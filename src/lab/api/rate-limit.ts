import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context } from 'hono';
import ipaddr from 'ipaddr.js';
import { RateLimiterMemory, RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';
import { UnavailableError } from '../errors.ts';
import { fail, type Services } from './route.ts';

/** Each proxy appends the address that it saw. Entries further left are the client's own claims. */
function addressOf(http: Context, proxyHops: number): string {
  const forwarded = proxyHops > 0 ? http.req.header('x-forwarded-for')?.split(',').at(-proxyHops)?.trim() : undefined;
  const address = [forwarded, getConnInfo(http).remote.address].find((text) => text && ipaddr.isValid(text));
  const ip = ipaddr.process(address ?? '0.0.0.0');
  // One IPv6 subscriber holds a whole /64.
  return ip.toByteArray().slice(0, 8).join('.');
}

/** Counts the requests of each address to each route. On PostgreSQL all replicas share the count. */
export function rateLimiter(
  { database, settings }: Services,
  perMinute: number,
): (http: Context, route: string) => Promise<void> {
  const options = { points: perMinute, duration: 60 };
  const limiter = database.pool
    ? new RateLimiterPostgres({
        ...options,
        storeClient: database.pool,
        storeType: 'pool',
        tableName: 'lab_rate_limits',
        tableCreated: true,
      })
    : new RateLimiterMemory(options);
  return async (http, route) => {
    try {
      await limiter.consume(`${addressOf(http, settings.LLM_LAB_PROXY_HOPS)} ${route}`);
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw new UnavailableError('database', refusal);
      const seconds = Math.max(1, Math.ceil(refusal.msBeforeNext / 1000));
      fail(429, `Rate limit exceeded: ${perMinute} a minute. Try again in ${seconds} s.`, {
        'Retry-After': String(seconds),
      });
    }
  };
}
