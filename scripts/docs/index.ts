// Rewrites the generated tables of the manual: npm run docs
import { readFileSync, writeFileSync } from 'node:fs';
import { PAGES, regenerate } from './pages.ts';

for (const page of Object.keys(PAGES)) writeFileSync(page, regenerate(page, readFileSync(page, 'utf8')));
