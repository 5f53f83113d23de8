import type { Scanner } from '../scanner.ts';
import { isSourcePath, languageOf } from './languages.ts';

export const sourceScanner: Scanner = {
  name: 'source',
  claims: isSourcePath,
  recognises: (file) => languageOf(file) !== undefined,
  load: () => import('./scan.ts'),
};
