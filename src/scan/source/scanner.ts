import type { Scanner } from '../scanner.ts';

export const sourceScanner: Scanner = {
  name: 'source',
  claims: () => false,
  recognises: () => false,
  load: () => Promise.reject(new Error('Not built yet.')),
};
