import type { Scanner } from '../scanner.ts';

export const workflowsScanner: Scanner = {
  name: 'workflows',
  claims: () => false,
  recognises: () => false,
  load: () => Promise.reject(new Error('Not built yet.')),
};
