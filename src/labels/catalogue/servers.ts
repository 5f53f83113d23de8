import type { CatalogueEntry } from './entry.ts';
import { REFERENCE_SERVERS } from './reference.ts';

export const SERVERS: CatalogueEntry[] = [...REFERENCE_SERVERS];
