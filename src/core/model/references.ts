import type { Model } from './schema.ts';
import { type ControlKind, SECTIONS, type Section } from './vocabulary.ts';

/** For each field that holds ids, the sections that it may point to. */
export const REFERENCE_FIELDS: Partial<Record<Section, Record<string, readonly Section[]>>> = {
  tools: { reads: ['sources', 'secrets', 'stores'], writes: ['stores'], supply: ['supplies'] },
  handoffs: { output: ['sinks', 'stores'] },
  sessions: {
    context: ['sources', 'secrets', 'stores', 'handoffs', 'sessions'],
    tools: ['tools'],
    output: ['sinks', 'stores', 'handoffs'],
    delegates: ['sessions'],
    uses: ['supplies'],
  },
  controls: { on: SECTIONS, in: ['sessions'], config: ['stores'] },
};

export const CONTROL_TARGETS: Record<ControlKind, readonly Section[]> = {
  approval: ['tools', 'sinks'],
  lock: ['tools'],
  'fixed-arguments': ['tools'],
  sandbox: ['tools'],
  allowlist: ['tools', 'sinks'],
  escape: ['sinks'],
  filter: SECTIONS,
};

/** `reads: unknown` is a word, not an id. */
export const isUnknownWord = (field: string, value: unknown): boolean => field === 'reads' && value === 'unknown';

export const sectionOf = (model: Model, id: string): Section | undefined =>
  SECTIONS.find((section) => Object.hasOwn(model[section], id));

export const singular = (section: Section): string => (section === 'supplies' ? 'supply' : section.slice(0, -1));

/** A model with no element. Its sections have no prototype, so that any id is an ordinary key. */
export function emptyModel(): Model {
  return { edgecut: 1, ...Object.fromEntries(SECTIONS.map((section) => [section, Object.create(null)])) } as Model;
}
