import { topicsOf, type Verb } from './reading.ts';
import type { Clue, Subject } from './subject.ts';
import { ITEM_PARAMETER, THREAD_PARAMETER } from './vocabulary.ts';

/** Whether a name asks for the labels, types or counts of something, and not for its text. */
function asksForMetadata({ reading: { name } }: Subject): boolean {
  const cut = name.findIndex((word) => /^(by|for|from|in|of|with)$/.test(word));
  const head = (cut > 0 ? name.slice(0, cut) : name).findLast((word) => !/^(list|get|read|tool)$/.test(word));
  return head !== undefined && topicsOf([head]).has('metadata');
}

/** What the result of a tool that reads can hold. */
export function readClue(subject: Subject, verb: Verb | undefined): Clue {
  const { named, about, service, takes, address, inBrowser } = subject;
  const own = about('own');
  const isPublic =
    (about('web') || (service('web') && !about('holdings'))) && !own && !about('workplace') && !service('workplace');
  const orPrivate = isPublic ? 'untrusted' : 'untrusted private';
  if (inBrowser) return [about('session') ? 'untrusted private' : 'untrusted', 'It reads a page in a browser.'];
  if (asksForMetadata(subject) && !isPublic && !about('reference') && !address)
    return ['private', 'It returns names or settings.'];
  if (about('correspondence')) return [orPrivate, `It returns what other people wrote ("${about('correspondence')}").`];
  if (about('repository') && service('forge'))
    return ['untrusted private', 'It reads public and private repositories.'];
  if (about('web')) return [orPrivate, `It returns public text ("${about('web')}").`];
  if (address && !own)
    return [service('workplace') ? 'untrusted private' : 'untrusted', 'It returns what an address holds.'];
  if (
    about('reference') &&
    !own &&
    (!named('holdings') || named('reference')?.includes(' ')) &&
    (named('reference') || !takes(ITEM_PARAMETER))
  )
    return ['none', 'It returns public facts.'];
  if (service('web')) return [orPrivate, 'Its server reads public text.'];
  if (service('reference') && !own && !about('holdings')) return ['none', 'Its server returns public facts.'];
  if (verb?.action === 'compute' && !own && !about('holdings') && !takes(ITEM_PARAMETER))
    return ['none', `It works on its arguments ("${verb.word}").`];
  if (!own && !about('holdings') && /^(search|ask|research)$/.test(verb?.word ?? ''))
    return ['untrusted private', 'It searches, and does not say that what it searches is yours.'];
  if (service('correspondence') && !about('holdings'))
    return ['untrusted private', 'Its server holds what other people wrote.'];
  const thread = takes(THREAD_PARAMETER);
  if (thread) return ['untrusted private', `It reads where other people write (\`${thread}\`).`];
  if (own || about('holdings') || about('metadata')) return ['private', 'It reads what the operator keeps.'];
  return ['untrusted? private', 'It reads, and does not say who wrote what it returns.'];
}
