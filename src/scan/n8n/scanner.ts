import type { Scanner } from '../scanner.ts';

export const n8nScanner: Scanner = {
  name: 'n8n',
  claims: () => false,
  recognises: () => false,
  load: () => Promise.reject(new Error('Not built yet.')),
};
