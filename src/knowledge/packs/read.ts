import { isRecord } from '../../core/collections.ts';
import { InputError } from '../../core/errors.ts';
import { problemsWith } from '../../core/model/problems.ts';
import { didYouMean } from '../../core/spelling.ts';
import { type Document, spanAt } from '../../files/document.ts';
import { parseJson } from '../../files/json.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { parseYaml } from '../../files/yaml.ts';
import { commandsOf } from '../shell/commands.ts';
import { PACK_VERSION, type Pack, packSchema } from './schema.ts';
import type { Packs } from './section.ts';

/** Parses and checks a pack. Throws `InputError` with every problem. */
export function readPack(file: SourceFile): Packs[number] {
  const document = /\.jsonc?$/i.test(file.path) ? parseJson(file) : parseYaml(file);
  const { value } = document;
  if (!isRecord(value) || !('pack' in value))
    throw file.error('ERR_INVALID', 0, 'This is not a pack. A pack is a mapping that starts with `pack: 1`.');
  if (typeof value.pack === 'number' && value.pack > PACK_VERSION) {
    const message = `This pack has format ${value.pack}, and this edgecut reads format ${PACK_VERSION}. Upgrade edgecut.`;
    throw new InputError({ code: 'ERR_NEWER_VERSION', span: spanAt(document, ['pack']), message });
  }
  // YAML gives null for a section with nothing under it.
  const pack = Object.fromEntries(Object.entries(value).filter(([, section]) => section !== null));
  const problems = problemsWith(packSchema, pack);
  if (problems.length > 0)
    throw new InputError(problems.map(({ code, message, path }) => ({ code, message, span: spanAt(document, path) })));
  const checked = { ...(pack as Pack), file: file.path };
  refuseUnknownIncludes(checked, document);
  return checked;
}

/** A row that lost the flags of another would pass for safer than it is. */
function refuseUnknownIncludes(pack: Packs[number], document: Document): void {
  const packs = [pack];
  for (const [at, { includes = [] }] of (pack.commands ?? []).entries()) {
    const odd = includes.find((name) => !commandsOf(packs).names().includes(name));
    if (odd === undefined) continue;
    const message = `No row has the command \`${odd}\`.${didYouMean(odd, commandsOf(packs).names())}`;
    throw new InputError({ code: 'ERR_INVALID', span: spanAt(document, ['commands', at, 'includes']), message });
  }
}
