import { readFile } from 'node:fs/promises';
import { fail, route } from '../../api/route.ts';

/** Trusted Types with no policy leave the page no way to turn text into markup. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const TYPES = new Map([
  ['index.html', 'text/html'],
  ['page.js', 'text/javascript'],
  ['page.css', 'text/css'],
  ['icon.svg', 'image/svg+xml'],
]);

/** The build puts the files beside this code. */
async function file(name: string): Promise<Response> {
  const type = TYPES.get(name) ?? fail(404, 'Not Found');
  return new Response(await readFile(new URL(`./web/${name}`, import.meta.url), 'utf8'), {
    headers: {
      'Content-Type': `${type}; charset=utf-8`,
      'Content-Security-Policy': POLICY,
      'Referrer-Policy': 'no-referrer',
    },
  });
}

export const fileRoutes = [
  route({ method: 'get', path: '/', needs: 'public', summary: 'The web interface', handle: () => file('index.html') }),
  route({
    method: 'get',
    path: '/web/{id}',
    needs: 'public',
    summary: 'A file of the web interface',
    handle: ({ id }) => file(id),
  }),
];
