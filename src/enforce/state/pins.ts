import { InputError } from '../../core/errors.ts';
import { canonicalJson, isPlainObject, quote } from '../../runtime/decision/arguments.ts';
import { sha256 } from '../../runtime/decision/digest.ts';
import { own } from '../../runtime/decision/policy.ts';
import { readJsonFile, updateJsonFile } from '../../runtime/files/file-storage.ts';
import { checkPins, parsePins, pinTools, type ToolDefinition, type ToolPins } from '../../runtime/pins.ts';
import type { Places } from './places.ts';
import { refuseNewer } from './seen.ts';

/** A definition that waits for a person. Its name is `SERVER/TOOL`. */
export interface Review {
  /** Stands for exactly this definition, so that a later one cannot be accepted in its place. */
  id: string;
  /** Held back from the client. Otherwise it is offered, and its text counts as untrusted. */
  held: boolean;
  reason: string;
  definition: ToolDefinition;
  /** Even its pinned definition has not been accepted. */
  isUnread?: boolean;
}

export interface PinFile {
  version: 1;
  /** The servers whose first list has been pinned. */
  servers: string[];
  /** In the order in which the tools were first seen. */
  pins: ToolPins;
  reviews: Record<string, Review>;
}

const isReview = (value: unknown): boolean =>
  isPlainObject(value) &&
  [value.id, value.reason].every((text) => typeof text === 'string') &&
  typeof value.held === 'boolean' &&
  isPlainObject(value.definition);

export const noPins = (): PinFile => ({ version: 1, servers: [], pins: pinTools([]), reviews: {} });

function checked(saved: unknown, places: Places): PinFile {
  if (saved === undefined) return noPins();
  const path = places.file('pins.json');
  refuseNewer(saved, path);
  const { version, servers, pins, reviews } = isPlainObject(saved) ? saved : ({} as Record<string, unknown>);
  if (version === 1 && Array.isArray(servers) && isPlainObject(reviews) && Object.values(reviews).every(isReview))
    return { version, servers, pins: parsePins(pins), reviews: reviews as PinFile['reviews'] };
  const message = `${path} is damaged, so no tool can be checked. Remove it to pin the tools as they are now.`;
  throw new InputError({ code: 'ERR_INVALID', message });
}

export const readPins = (places: Places): PinFile => checked(readJsonFile(places.file('pins.json')), places);

async function updatePins(places: Places, change: (file: PinFile) => void): Promise<PinFile> {
  let file: PinFile | undefined;
  await updateJsonFile(places.file('pins.json'), (saved) => {
    file = checked(saved, places);
    change(file);
    return file;
  });
  return file as PinFile;
}

/** Finds text in a definition that gives the LLM orders beyond the tool. */
export type Inspect = (definition: ToolDefinition) => { where: string; quote: string; holds: boolean } | undefined;

function reviewServer(file: PinFile, server: string, tools: readonly ToolDefinition[], inspect: Inspect): void {
  const named = tools.map((tool) => ({ ...tool, name: `${server}/${tool.name}` }));
  const { unchanged, added, changed } = checkPins(named, file.pins);
  const review = (definition: ToolDefinition, held: boolean, reason: string): void => {
    const id = sha256(canonicalJson(definition) ?? '').slice(0, 16);
    const isUnread = !held || own(file.reviews, definition.name)?.isUnread;
    file.reviews[definition.name] = { id, held, reason, definition, isUnread };
  };
  for (const tool of unchanged) {
    const open = own(file.reviews, tool.name);
    if (open?.held && open.isUnread) review(tool, false, 'nobody has accepted it');
    else if (open?.held) delete file.reviews[tool.name];
  }
  for (const { tool, fields } of changed) review(tool, true, `its ${fields.join(' and ')} changed after it was pinned`);
  const sound = added.filter((tool) => {
    const hidden = inspect(tool);
    if (hidden)
      review(tool, hidden.holds, `its ${quote(hidden.where)} gives the LLM orders: ${quote(hidden.quote, 200)}`);
    else if (file.servers.includes(server)) review(tool, false, 'its server added it later');
    else delete file.reviews[tool.name];
    return !hidden?.holds;
  });
  file.pins = pinTools(sound, file.pins);
  if (!file.servers.includes(server)) file.servers.push(server);
}

/** Pins what is seen for the first time, and opens a review of whatever differs from its pin. */
export function reviewTools(
  places: Places,
  lists: ReadonlyMap<string, readonly ToolDefinition[]>,
  inspect: Inspect,
): Promise<PinFile> {
  return updatePins(places, (file) => {
    for (const [server, tools] of lists) reviewServer(file, server, tools, inspect);
  });
}

/** Pins the definitions of these reviews, all or none. */
export async function acceptReviews(places: Places, ids: readonly string[]): Promise<Review[]> {
  let accepted: Review[] = [];
  await updatePins(places, (file) => {
    accepted = ids.map((id) => {
      const review = Object.values(file.reviews).find((each) => each.id === id);
      if (review) return review;
      const message = `No tool waits under the id \`${id}\`. \`${places.command('gateway', 'status')}\` lists those that do.`;
      throw new InputError({ code: 'ERR_USAGE', message });
    });
    file.pins = pinTools(
      accepted.map(({ definition }) => definition),
      file.pins,
    );
    for (const { definition } of accepted) delete file.reviews[definition.name];
  });
  return accepted;
}
