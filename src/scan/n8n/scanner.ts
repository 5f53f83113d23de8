import type { Scanner } from '../scanner.ts';
import { looksLikeExport } from './sniff.ts';

const OTHER_JSON = /(?:^|\/)(?:package(?:-lock)?|npm-shrinkwrap|composer|[jt]sconfig(?:\.[\w.-]+)?)\.json$/;

export const n8nScanner: Scanner = {
  name: 'n8n',
  claims: (path) => /\.json$/i.test(path) && !OTHER_JSON.test(path),
  recognises: ({ text }) => /^\s*(?:[[{]|\/[/*])/.test(text) && looksLikeExport(text),
  load: () => import('./scan.ts'),
};
