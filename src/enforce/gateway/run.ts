import { once } from 'node:events';
import { Gateway, type GatewayOptions } from './gateway.ts';
import { log } from './log.ts';

/** Serves until the client goes away or a signal comes, then ends every server. */
export async function runGateway(options: GatewayOptions & { http?: number }): Promise<never> {
  const gateway = await Gateway.open(options);
  const { places, model, auditOnly } = gateway.setup;
  // The client may have closed it first, and the servers must still be ended.
  process.stderr.on('error', () => undefined);
  const enforced = model.files[0]
    ? `the session ${model.session} of ${model.files[0]}`
    : 'inferred labels, with no threat model';
  log(`${auditOnly ? 'Only auditing' : 'Guarding'} ${places.project} by ${enforced}.`);
  const ends: Promise<unknown>[] = ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal));
  if (options.http === undefined) ends.push((await import('./stdio.ts')).serveOverStdio(gateway));
  else await (await import('./http.ts')).serveOverHttp(gateway, options.http);
  await Promise.race(ends);
  await gateway.close();
  process.exit(0);
}
