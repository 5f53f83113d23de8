import type { Scanner } from '../scanner.ts';

export const configsScanner: Scanner = {
  name: 'configs',
  claims: () => false,
  recognises: () => false,
  load: () => Promise.reject(new Error('Not built yet.')),
};
