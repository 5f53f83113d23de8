import type { Origin } from '../../../code/taint/origins.ts';
import type { Span } from '../../../core/errors.ts';
import type { Source } from '../../../core/model/schema.ts';
import { EXAMPLE_FOLDER } from '../../../files/example-folders.ts';
import { idPart } from '../../elements/tools.ts';
import type { Facts } from '../../facts.ts';
import type { Data } from '../parts.ts';
import { spanOf } from './places.ts';
import { spanAt } from './traces.ts';

/** Text that reaches a prompt from elsewhere. */
export interface Inflow {
  kind: string;
  span: Span;
  isSignedIn?: boolean;
  isGuess?: boolean;
  isStored?: boolean;
  /** The handlers that bring text of this kind. */
  handlers?: readonly unknown[];
}

const OPEN: Source = { trust: 'untrusted' };
const SOURCES: Record<string, [Source, string]> = {
  request: [OPEN, 'the HTTP request'],
  chat: [OPEN, "the user's message"],
  web: [OPEN, 'text from the web'],
  mailbox: [{ trust: 'untrusted', private: true }, 'incoming mail'],
  messages: [OPEN, 'issues and chat messages'],
  // The code does not say how secret a search index is.
  documents: [{ trust: 'internal', private: true, consequence: 'moderate' }, 'the documents that it retrieves'],
  client: [OPEN, 'any text that it has read'],
  caller: [{ trust: 'untrusted', assumed: true }, 'a caller outside these files'],
};

export const fromData = ({ of, at, signedIn }: Data): Inflow => ({ kind: of, span: spanOf(at), isSignedIn: signedIn });

export const fromOrigin = ({ kind, value, handler, isGuess, isStored, peers = [] }: Origin): Inflow => ({
  kind,
  span: spanAt(handler?.fn.value ?? value),
  isSignedIn: handler?.isSignedIn,
  isGuess,
  isStored,
  handlers: handler && [handler, ...peers],
});

export const steers = ({ kind }: Inflow): boolean => SOURCES[kind]?.[0].trust === 'untrusted';

/** One for each handler that takes in outsiders' text, and one for each other kind of it. */
export function routesOf(inflows: readonly Inflow[]): string[] {
  const sure = inflows.filter((inflow) => steers(inflow) && !inflow.isGuess && inflow.kind !== 'caller');
  const routes = sure.flatMap(({ kind, handlers = [kind] }) =>
    handlers.map((key) => [key, SOURCES[kind]?.[1] ?? kind] as const),
  );
  return [...new Map(routes).values()];
}

/** Whoever sent it reads the answer. */
export const isOpenCaller = ({ kind, isSignedIn, isGuess, isStored }: Inflow): boolean =>
  !isGuess && !isStored && !isSignedIn && (kind === 'request' || kind === 'chat');

/** Where a trace starts: the surest text from the widest circle. */
export function originOf(inflows: readonly Inflow[]): Span | undefined {
  const weightOf = ({ isGuess, isSignedIn, span }: Inflow): number =>
    Number(isGuess === true) * 4 + Number(EXAMPLE_FOLDER.test(span.file)) * 2 + Number(isSignedIn === true);
  const outside = inflows.filter((inflow) => steers(inflow) && inflow.kind !== 'caller' && inflow.kind !== 'client');
  return outside.toSorted((one, other) => weightOf(one) - weightOf(other))[0]?.span;
}

/** Adds the source that an inflow is, if it is one, and returns its id. */
export function addInflow(facts: Facts, { kind, span, isSignedIn, isGuess }: Inflow): string[] {
  const [source, name] = SOURCES[kind] ?? [];
  if (!source || (isGuess && source.trust !== 'untrusted')) return [];
  if (isSignedIn)
    facts.assume(
      'A handler that checks who is calling is taken to serve customers, and to answer each from their own data.',
    );
  if (kind === 'caller')
    facts.assume(
      'Code with no outside caller in sight may still be given untrusted text, so its dangerous calls are possible findings.',
    );
  const id = idPart(`${span.file}#${isGuess ? 'possible-' : ''}${isSignedIn ? 'customer' : kind}/input`);
  const element: Source = {
    ...source,
    ...(isSignedIn && { writers: 'customer' }),
    ...(isGuess && { assumed: true, private: false }),
  };
  return [facts.add('sources', id, element, { span, name })];
}
