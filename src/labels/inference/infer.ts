import { type LabelledTool, NOTHING_KNOWN, type ToolDefinition, withTraits } from '../traits.ts';
import { type Reading, readDefinition, topicsOf, type Verb } from './reading.ts';
import { changes, findVerbs } from './verbs.ts';
import { ADDRESS_PARAMETER, CODE_PARAMETER, RECIPIENT_PARAMETER, type Topic } from './vocabulary.ts';

/** Traits, as `withTraits` takes them, and why. */
type Clue = [traits: string, reason: string];

interface Subject {
  reading: Reading;
  /** The word that shows a topic: in the name alone, or in the name or the first sentence. */
  named(topic: Topic): string | undefined;
  about(topic: Topic): string | undefined;
  /** Whether much of the server is about a topic. */
  service(topic: Topic): boolean;
  address: string | undefined;
  recipient: string | undefined;
  code: string | undefined;
}

function readClue({ named, about, service, address }: Subject, verb: Verb | undefined): Clue {
  const own = about('own');
  if (about('browser') || service('browser')) return ['untrusted', 'It reads a page in a browser.'];
  if (named('correspondence') && !about('web') && !service('web'))
    return ['untrusted private', `It returns what other people wrote ("${named('correspondence')}").`];
  if (about('web')) return [own ? 'untrusted private' : 'untrusted', `It returns public text ("${about('web')}").`];
  if (about('correspondence') && !service('web'))
    return ['untrusted private', `It returns what other people wrote ("${about('correspondence')}").`];
  if (about('repository') && service('forge'))
    return ['untrusted private', 'It reads public and private repositories.'];
  if (address && !own) return ['untrusted', 'It returns what an address holds.'];
  if (service('web')) return [own ? 'untrusted private' : 'untrusted', 'Its server reads public text.'];
  if ((about('reference') || service('reference')) && !own) return ['none', 'It returns public facts.'];
  if (verb?.action === 'compute' && !own && !about('file'))
    return ['none', `It works on its arguments ("${verb.word}").`];
  return ['private', "It reads with the operator's access."];
}

function runClue({ reading, about, service, code }: Subject, verb: Verb): Clue {
  if (about('browser') || service('browser')) return ['untrusted private send write', 'It runs a script in a page.'];
  const takesQuery = reading.parameters.some(({ phrase }) => /\b(sql|query|statement)$/.test(phrase));
  if (about('sql') || (takesQuery && !code)) {
    const readOnly = /\b(read only|readonly|select (query|statement)|search)\b/.test(
      [...reading.name, ...reading.summary].join(' '),
    );
    return readOnly ? ['private', 'It runs queries that only read.'] : ['private write delete', 'It runs any query.'];
  }
  if (about('reference') && !code) return ['none', 'It works on its arguments.'];
  if (code || about('code'))
    return ['untrusted private exec', `It runs code that the model chose ("${code ?? about('code')}").`];
  if (about('request')) return ['untrusted private send write', 'It makes requests that the model chose.'];
  return ['private write', `It starts something ("${verb.word}").`];
}

function changeClues(subject: Subject, verb: Verb): Clue[] {
  const { named, about, service, address, recipient, code } = subject;
  const says = `Its verb is "${verb.word}".`;
  if (verb.action === 'run') return [runClue(subject, verb)];
  if (verb.action === 'delete') return [['delete', says]];
  if (verb.action === 'send') return [['send write', says]];
  if (verb.action !== 'write') return [[verb.action, says]];

  const clues: Clue[] = [[named('file') && !service('forge') ? 'write files' : 'write', says]];
  const writesText =
    /^(create|add|update|edit|write|modify|append|new|make|open|put|save|respond|schedule|manage|upsert|patch|set|book)$/.test(
      verb.word,
    );
  if (about('browser') || service('browser')) clues.push(['untrusted send', 'It acts on a page in a browser.']);
  else if (code && /^(start|launch)$/.test(verb.word)) clues.push(runClue(subject, verb));
  else if (writesText && named('audience'))
    clues.push(['send', `Others read what it writes ("${named('audience')}").`]);
  else if (writesText && (recipient ?? address))
    clues.push(['send', `It takes a destination (\`${recipient ?? address}\`).`]);
  else if (writesText && named('repository') && service('forge'))
    clues.push(['send', 'It writes to a hosted repository.']);
  if (named('money') && /^(create|make|place)$/.test(verb.word))
    clues.push(['pay', `It moves money ("${named('money')}").`]);
  if (named('access')) clues.push(['grant', `It changes access ("${named('access')}").`]);
  return clues;
}

/** Annotations are the server's own claims. They add, and never clear. */
function annotationClues({ annotations }: Reading, [main]: Verb[]): Clue[] {
  const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = annotations;
  // Some libraries fill in the protocol's defaults for every tool, which is no claim at all.
  const defaults =
    readOnlyHint === false && destructiveHint === true && idempotentHint === false && openWorldHint === true;
  if (main && (defaults || changes(main))) return [];
  const clues: Clue[] = [];
  if (destructiveHint === true && readOnlyHint !== true) clues.push(['write', 'Its server calls it destructive.']);
  else if (readOnlyHint === false && !main?.plain) clues.push(['write', 'Its server says that it is not read-only.']);
  if (openWorldHint === true && !main) clues.push(['untrusted', 'Its server says that it reaches the open world.']);
  return clues;
}

function cluesOf(subject: Subject): Clue[] {
  const { reading, about, address, code } = subject;
  const verbs = findVerbs(reading);
  const [main] = verbs;
  const clues = verbs.filter(changes).flatMap((verb) => changeClues(subject, verb));
  const reader = verbs.find((verb) => !changes(verb));
  const run: Verb = { word: 'run', action: 'run', plain: false };
  if (reader) clues.push(readClue(subject, reader));
  if (!main?.plain && (code ? about('code') : reading.parameters.some(({ phrase }) => phrase === 'sql')))
    clues.push(runClue(subject, run));
  else if (!main && (address || about('web') || about('correspondence') || about('reference')))
    clues.push(readClue(subject, undefined));
  else if (!main) clues.push([NOTHING_KNOWN, 'Its name, description and arguments do not say what it does.']);

  if (address && (reader || !main))
    clues.push(['untrusted send', `It requests an address that the model chose (\`${address}\`).`]);
  else if (main?.action === 'browse' && main.plain) clues.push(['untrusted send', `It visits pages ("${main.word}").`]);
  return [...clues, ...annotationClues(reading, verbs)];
}

/** The share of a server's tools that must touch a topic for it to describe the server. */
const SERVICE_SHARE: Partial<Record<Topic, number>> = { browser: 0.5, web: 0.5, reference: 0.5, forge: 0.1 };

/** Labels tools from their words. `neighbours` are the names of other tools of the same server. */
export function inferTools(definitions: readonly ToolDefinition[], neighbours: readonly string[] = []): LabelledTool[] {
  const all = [...definitions, ...neighbours.map((name) => ({ name }))].map(readDefinition).map((reading) => ({
    reading,
    inName: topicsOf(reading.name),
    inSummary: topicsOf(reading.summary),
  }));
  const services = new Set(
    Object.entries(SERVICE_SHARE)
      .filter(
        ([topic, share]) =>
          all.filter(({ inName, inSummary }) => inName.has(topic as Topic) || inSummary.has(topic as Topic)).length >=
          all.length * share,
      )
      .map(([topic]) => topic),
  );
  return definitions.map(({ name }, at) => {
    const { reading, inName, inSummary } = all[at] as (typeof all)[number];
    const own = reading.parameters.filter(({ nested }) => !nested);
    const addresses = own.filter(({ phrase, isAddress }) => isAddress || ADDRESS_PARAMETER.test(phrase));
    const recipients = own.filter(({ phrase }) => RECIPIENT_PARAMETER.test(phrase));
    const clues = cluesOf({
      reading,
      named: (topic) => inName.get(topic),
      about: (topic) => inName.get(topic) ?? inSummary.get(topic),
      service: (topic) => services.has(topic),
      address: addresses[0]?.key,
      recipient: recipients[0]?.key,
      code: reading.operations.length > 0 ? undefined : own.find(({ phrase }) => CODE_PARAMETER.test(phrase))?.key,
    });
    const reasons = [...new Set(clues.map(([, reason]) => reason))];
    const tool = withTraits(name, clues.map(([traits]) => traits).join(' '), { basis: 'inferred', reasons });
    if (tool.labels.egress !== false) tool.destinations = [...addresses, ...recipients].map(({ key }) => key);
    const { readOnlyHint, destructiveHint, openWorldHint } = reading.annotations;
    if (readOnlyHint === true && destructiveHint !== true) tool.claim = 'read-only';
    else if (destructiveHint === false && openWorldHint === false) tool.claim = 'contained';
    return tool;
  });
}
