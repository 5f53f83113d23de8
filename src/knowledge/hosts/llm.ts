import { appendTo } from '../../core/collections.ts';
import { type Packs, section } from '../packs/section.ts';
import services from './services.yaml?pack';

const asPattern = (name: string): string =>
  name.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '[^/\\s]{0,200}') + (/\w$/.test(name) ? '\\b' : '');

type Service = 'llm' | 'agent' | 'web' | 'social' | 'media';

const patterns = section('hosts', [services], (rows) => {
  const byKind = new Map<string, string[]>();
  for (const { kind, names } of rows) for (const name of names) appendTo(byKind, kind, asPattern(name));
  return new Map([...byKind].map(([kind, all]) => [kind, new RegExp(all.join('|'), 'i')]));
});

/** Whether a URL, or any text, holds the address of a service of this kind. */
export const namesService = (kind: Service, text: string, packs?: Packs): boolean =>
  patterns(packs).get(kind)?.test(text) === true;

export const namesLlmEndpoint = (text: string, packs?: Packs): boolean => namesService('llm', text, packs);
