import { Hono } from 'hono';
import type { Logger } from 'pino';
import { pipeline } from './pipeline.ts';
import { fail, type Route, route, type Services } from './route.ts';

/** Every handler comes out of the pipeline, the one for unknown paths included. */
export function createApp(lab: Services, routes: Route[], log: Logger): Hono {
  const app = new Hono();
  const handlerOf = pipeline(lab, log);
  const refusal = (status: 404 | 405, detail: string): Route =>
    route({ method: 'get', path: '*', needs: 'public', summary: detail, handle: () => fail(status, detail) });
  const pathOf = ({ path }: Route): string => path.replace('{id}', ':id');
  for (const one of routes) app.on(one.method, pathOf(one), handlerOf(one));
  for (const path of new Set(routes.map(pathOf))) app.all(path, handlerOf(refusal(405, 'Method Not Allowed')));
  return app.all('*', handlerOf(refusal(404, 'Not Found')));
}
