import { memoised, remembered } from '../../../core/collections.ts';
import type { Packs } from '../../../knowledge/packs/section.ts';
import { interpreterOf, unwrap, type Word } from '../../../knowledge/shell/index.ts';
import type { Variables } from '../values/flow.ts';
import type { Value } from '../values/value.ts';
import { EMPTY, HOLE, literal, mapText, unknown } from '../values/value.ts';

/** A value as the shell reader takes it. */
export const asWord = ({ text }: Value): Word =>
  text.includes(HOLE) ? { start: text.slice(0, text.indexOf(HOLE)) } : text;

/** Keeps what the shell reader says of a command's words, which come again with each way in which a workflow starts. */
function byWords<T>(read: (words: string[], packs: Packs) => T): (words: readonly Value[], packs: Packs) => T {
  const readers = new WeakMap<Packs, (line: string) => T>();
  const readerFor = (packs: Packs): ((line: string) => T) => memoised((line) => read(JSON.parse(line), packs));
  return (words, packs) =>
    remembered(readers, packs, () => readerFor(packs))(JSON.stringify(words.map(({ text }) => text)));
}

const unwrapped = byWords(unwrap);
export const interpreterIn = byWords(interpreterOf);

/** Drops what only starts another command, such as `sudo`, `timeout 60` or `npx --yes`. Assignments go to `env`. */
export function unwrapLaunchers(
  written: readonly Value[],
  env: Variables,
  input: Value,
  packs: Packs,
): readonly Value[] {
  const found = unwrapped(written, packs);
  if (found.at === 0) return written;
  const options = written.slice(0, found.at);
  for (const name of found.env.keys()) {
    const word = options.find(({ text }) => text.includes(`${name}=`));
    env.set(name, word ? mapText(word, (text) => text.slice(text.indexOf(`${name}=`) + name.length + 1)) : EMPTY);
  }
  const [next = EMPTY, ...rest] = written.slice(found.at);
  const program = found.package && next.taints.length === 0 ? literal(String(found.words[0])) : next;
  if (!found.launchers.some(({ name }) => name === 'xargs')) return [program, ...rest];
  const filled = (word: Value): Value => (word.text.includes('{}') ? { text: word.text, taints: input.taints } : word);
  return [program, ...rest.map(filled), unknown(input.taints)];
}
