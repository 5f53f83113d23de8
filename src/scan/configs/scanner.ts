import type { Scanner } from '../scanner.ts';
import { clientByContent, locate } from './locations.ts';

export const configsScanner: Scanner = {
  name: 'configs',
  claims: (path) => locate(path) !== undefined,
  recognises: ({ path, text }) =>
    locate(path) !== undefined || (!/\.(py|[cm]?[jt]sx?|ya?ml)$/.test(path) && clientByContent(text) !== undefined),
  readsIgnored: true,
  readsHome: true,
  load: () => import('./scan.ts'),
};
