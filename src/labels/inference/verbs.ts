import { asVerb, type Reading, type Verb } from './reading.ts';

/** Words that may stand before the verb that opens a description. */
const OPENING = new Set(
  'this the a an tool function endpoint use used it to for will can allow let enable you user lly that which help batch bulk'.split(
    ' ',
  ),
);
const HTTP_VERBS = new Set(['post', 'put', 'patch']);

export const changes = ({ action }: Verb): boolean => !['read', 'compute', 'browse'].includes(action);

const verbsIn = (words: readonly string[]): Verb[] => words.flatMap((word) => asVerb(word) ?? []);

function asAnyForm(word: string): Verb | undefined {
  const stem = word.replace(/ing$/, '');
  return (
    asVerb(word) ?? (stem === word ? undefined : (asVerb(stem) ?? asVerb(`${stem}e`) ?? asVerb(stem.slice(0, -1))))
  );
}

/** Verbs joined to the first by "and" or "or", as in "get or create". */
function joined(words: readonly string[], plainOnly: boolean): Verb[] {
  return verbsIn(words.filter((_, at) => /^(and|or|then)$/.test(words[at - 1] ?? ''))).filter(
    (verb) => verb.plain || !plainOnly,
  );
}

function openingVerb({ summary }: Reading): Verb | undefined {
  const first = summary.find((word) => !OPENING.has(word) && !/[^p]ly$/.test(word));
  return first === undefined ? undefined : asAnyForm(first);
}

function mainVerb(reading: Reading): Verb | undefined {
  const named = verbsIn(reading.name);
  const opening = openingVerb(reading);
  const [first, second] = named;
  // Generated names carry the HTTP method, which says little: a search is often a POST.
  if (first && second?.action === 'read' && HTTP_VERBS.has(first.word) && opening?.action === 'read') return second;
  if (first && first.word === opening?.word && first.word === reading.name[0]) return first;
  const plain = named.find((verb) => verb.plain);
  return plain ?? opening ?? named.find(changes) ?? first ?? reading.summary.map(asAnyForm).find((verb) => verb?.plain);
}

/** What a tool can be made to do, its main verb first. Empty when its words do not say. */
export function findVerbs(reading: Reading): Verb[] {
  const main = mainVerb(reading);
  const opening = openingVerb(reading);
  const operations = reading.operations.flatMap((words) => verbsIn(words).slice(0, 1));
  const others = [
    // A harmless name never outweighs a description that admits to more.
    ...(opening && changes(opening) && (opening.plain || !main?.plain) && opening.action !== 'run' ? [opening] : []),
    ...joined(reading.name, false),
    ...joined(reading.summary, true).filter((verb) => changes(verb) && verb.action !== 'run'),
    ...operations.filter((verb) => verb.plain || !(main?.plain && main.action === 'read')),
  ];
  return main ? [main, ...others] : others;
}
