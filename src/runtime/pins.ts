import { InputError } from '../core/errors.ts';
import { canonicalJson, isPlainObject } from './decision/arguments.ts';
import { sha256 } from './decision/digest.ts';
import { own } from './decision/policy.ts';

const FIELDS = ['title', 'description', 'inputSchema', 'outputSchema', 'annotations'] as const;

export type PinnedField = (typeof FIELDS)[number];

/** A tool as an MCP server lists it. */
export type ToolDefinition = { name: string } & { [F in PinnedField]?: unknown };

/** The digest of each field of each accepted tool. Plain JSON. */
export interface ToolPins {
  version: 1;
  tools: Record<string, Record<PinnedField, string>>;
}

export interface PinCheck<T> {
  unchanged: T[];
  added: T[];
  changed: { tool: T; fields: PinnedField[] }[];
}

function digests(tool: ToolDefinition): Record<PinnedField, string> {
  const digest = (field: PinnedField): [PinnedField, string] => {
    const text = canonicalJson(tool[field] ?? null);
    if (text !== undefined) return [field, sha256(text)];
    throw new InputError({ code: 'ERR_INVALID', message: `The ${field} of ${tool.name} is too large or is not JSON.` });
  };
  return Object.fromEntries(FIELDS.map(digest)) as Record<PinnedField, string>;
}

/** Checks pins that were read from a file or a database. */
export function parsePins(saved: unknown): ToolPins {
  const { version, tools } = isPlainObject(saved) ? saved : ({} as Record<string, unknown>);
  if (typeof version === 'number' && version > 1) {
    const message = `The tool pins have version ${version}, and this edgecut reads version 1. Upgrade it.`;
    throw new InputError({ code: 'ERR_NEWER_VERSION', message });
  }
  const isPin = (pin: unknown): boolean => isPlainObject(pin) && FIELDS.every((key) => typeof pin[key] === 'string');
  if (version === 1 && isPlainObject(tools) && Object.values(tools).every(isPin)) return saved as ToolPins;
  throw new InputError({
    code: 'ERR_INVALID',
    message: 'The tool pins are damaged. Review the tools and pin them again.',
  });
}

/** Accepts these definitions. Earlier pins of other tools stay, so that a tool cannot leave and come back changed. */
export function pinTools(tools: readonly ToolDefinition[], earlier?: ToolPins): ToolPins {
  const pinned = Object.fromEntries(tools.map((tool) => [tool.name, digests(tool)]));
  return { version: 1, tools: { ...(earlier && parsePins(earlier).tools), ...pinned } };
}

/** Sorts definitions by whether they still match their pins. The order of keys does not count. */
export function checkPins<T extends ToolDefinition>(tools: readonly T[], pins: ToolPins): PinCheck<T> {
  const known = parsePins(pins).tools;
  const check: PinCheck<T> = { unchanged: [], added: [], changed: [] };
  for (const tool of tools) {
    const pin = own(known, tool.name);
    const now = digests(tool);
    const fields = FIELDS.filter((field) => pin?.[field] !== now[field]);
    if (!pin) check.added.push(tool);
    else if (fields.length > 0) check.changed.push({ tool, fields });
    else check.unchanged.push(tool);
  }
  // A call names its tool, so a second definition under a pinned name makes both unsafe.
  const changed = new Map(check.changed.map(({ tool, fields }) => [tool.name, fields]));
  for (const tool of check.unchanged) {
    const fields = changed.get(tool.name);
    if (fields) check.changed.push({ tool, fields });
  }
  return { ...check, unchanged: check.unchanged.filter(({ name }) => !changed.has(name)) };
}
