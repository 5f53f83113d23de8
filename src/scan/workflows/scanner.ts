import type { Scanner } from '../scanner.ts';

const topKey = (key: string): RegExp => new RegExp(`(?:^ {0,2}|[{,]\\s*)["']?${key}["']?\\s*:`, 'm');

export const workflowsScanner: Scanner = {
  name: 'workflows',
  claims: (path) => /(?:^|\/)\.github\/workflows\/[^/]+\.ya?ml$/.test(path),
  recognises: ({ text }) =>
    topKey('jobs').test(text) && (topKey('on').test(text) || /^\s+["']?runs-on["']?\s*:/m.test(text)),
  readsIgnored: true,
  load: () => import('./scan.ts'),
};
