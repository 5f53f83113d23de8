import type { Problem } from '../errors.ts';
import { didYouMean } from '../spelling.ts';
import { isReadByPeople } from './effects.ts';
import { CONTROL_TARGETS, isUnknownWord, REFERENCE_FIELDS, sectionOf, singular } from './references.ts';
import type { Control, Model } from './schema.ts';
import { SECTIONS, type Section } from './vocabulary.ts';

type Skip = ReadonlySet<unknown>;
type Complain = (path: (string | number)[], message: string) => void;

// A suggestion compares with every id, so a badly broken large model would otherwise take quadratic time.
const MAX_SUGGESTIONS = 25;

function checkReferences(model: Model, skip: Skip, complain: Complain): void {
  let suggestions = 0;
  const explain = (target: string, field: string, allowed: readonly Section[]): string => {
    const actual = sectionOf(model, target);
    if (actual)
      return `\`${target}\` is a ${singular(actual)}, and \`${field}\` here takes ${allowed.join(', ')}. Name one of those.`;
    if (isUnknownWord(field, target))
      return '`unknown` stands in place of the list, with no brackets: `reads: unknown`.';
    const candidates = suggestions++ < MAX_SUGGESTIONS ? allowed.flatMap((section) => Object.keys(model[section])) : [];
    return `Unknown id \`${target}\`.${didYouMean(target, candidates)} Declare it under ${allowed.join(' or ')}, or remove it.`;
  };
  for (const [section, fields] of Object.entries(REFERENCE_FIELDS) as [Section, Record<string, readonly Section[]>][]) {
    const fieldList = Object.entries(fields);
    for (const id in model[section]) {
      if (skip.has(id)) continue;
      const element = model[section][id] as Record<string, string | string[] | undefined>;
      for (const [field, sections] of fieldList) {
        const value = element[field];
        if (value === undefined || isUnknownWord(field, value)) continue;
        const allowed = (field === 'on' && CONTROL_TARGETS[(element as Control).kind]) || sections;
        for (const [at, target] of (Array.isArray(value) ? value : [value]).entries()) {
          if (allowed.some((candidate) => target in model[candidate])) continue;
          complain([section, id, field, ...(Array.isArray(value) ? [at] : [])], explain(target, field, allowed));
        }
      }
    }
  }
}

function checkRequirements(model: Model, skip: Skip, complain: Complain): void {
  for (const id in model.tools) {
    if (skip.has(id)) continue;
    const { reads, writes, effects, assumed } = model.tools[id] ?? {};
    if ([reads, writes, effects, assumed].every((field) => field === undefined)) {
      complain(
        ['tools', id],
        `The tool \`${id}\` needs \`reads\`, \`writes\` or \`effects\`. Write \`effects: []\` if it does nothing.`,
      );
    }
    const fetched = Array.isArray(reads) && reads.find((source) => model.sources[source]?.trust === 'untrusted');
    if (fetched && effects === undefined) {
      complain(
        ['tools', id],
        `The tool \`${id}\` reads the untrusted \`${fetched}\`, and fetching often sends. Add \`effects: [send]\`, or \`effects: []\` if it does not.`,
      );
    }
  }
  for (const id in model.sinks) {
    if (skip.has(id)) continue;
    const sink = model.sinks[id];
    if (sink && isReadByPeople(sink.kind) && !sink.readers) {
      complain(
        ['sinks', id],
        `The ${sink.kind} sink \`${id}\` needs \`readers\`. Write one of owner, staff, customer, anyone.`,
      );
    }
  }
  for (const id in model.controls) {
    if (skip.has(id)) continue;
    const { kind, allow, when } = model.controls[id] ?? {};
    if (kind === 'allowlist' && !allow)
      complain(
        ['controls', id],
        `The allowlist \`${id}\` needs \`allow\`. List the destinations, or write [] for none.`,
      );
    if (kind !== 'allowlist' && allow)
      complain(['controls', id, 'allow'], '`allow` belongs to an allowlist. Remove it, or change `kind`.');
    if (kind !== 'approval' && when)
      complain(['controls', id, 'when'], '`when` belongs to an approval. Remove it, or change `kind`.');
  }
}

/** Checks how the elements fit together. Others may refer to those in `skip`, which are not checked themselves. */
export function checkElements(model: Model, skip: Skip): Problem[] {
  const problems: Problem[] = [];
  const complain: Complain = (path, message) => problems.push({ code: 'ERR_INVALID', path, message });
  const declaredIn = new Map<string, Section>();
  for (const section of SECTIONS) {
    for (const id in model[section]) {
      const earlier = declaredIn.get(id);
      if (earlier)
        complain([section, id], `The id \`${id}\` is also used under \`${earlier}\`. Rename one of the two.`);
      declaredIn.set(id, section);
    }
  }
  checkReferences(model, skip, complain);
  checkRequirements(model, skip, complain);
  return problems;
}
