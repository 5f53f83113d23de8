import type { Effect } from '../../../code/taint/effects.ts';
import { appendTo } from '../../../core/collections.ts';
import type { Span } from '../../../core/errors.ts';
import type { Sink } from '../../../core/model/schema.ts';
import type { Facts } from '../../facts.ts';
import { detailOf, spanAt } from './traces.ts';

const acting = (effect: 'open' | 'write' | 'send', consequence: Sink['consequence']): Sink => ({
  kind: 'text',
  readers: 'owner',
  effects: [effect],
  consequence,
});

const OUTLETS = {
  shell: [{ kind: 'shell' }, 'the call that runs its answer'],
  'sandboxed-code': [acting('send', 'moderate'), 'the sandbox that runs its answer'],
  sql: [{ kind: 'sql' }, 'the query made from its answer'],
  path: [acting('write', 'high'), 'the path made from its answer'],
  'path-to-read': [acting('open', 'high'), 'the path made from its answer'],
  address: [acting('send', 'high'), 'the request made from its answer'],
  mail: [acting('send', 'high'), 'the message that sends its answer'],
  html: [{ kind: 'html', readers: 'owner' }, 'the page that shows its answer as HTML'],
  markdown: [{ kind: 'markdown', readers: 'owner' }, 'the page that shows its answer as Markdown'],
} satisfies Record<string, [Sink, string]>;

function outletOf({ kind, sink, access }: Effect): keyof typeof OUTLETS {
  if (kind === 'exec') return sink.row.contained ? 'sandboxed-code' : 'shell';
  if (kind === 'file') return access === 'read' ? 'path-to-read' : 'path';
  return kind === 'fetch'
    ? 'address'
    : kind === 'send'
      ? 'mail'
      : kind === 'image'
        ? 'markdown'
        : kind === 'sql'
          ? 'sql'
          : 'html';
}

/** Adds a sink for each kind of thing that code does with a session's answer, and returns their ids. */
export function addAnswerSinks(
  facts: Facts,
  session: string,
  effects: readonly Effect[],
  origin: Span | undefined,
): string[] {
  const groups = new Map<string, Effect[]>();
  for (const effect of effects)
    appendTo(groups, `${outletOf(effect)}${effect.isConfirmed ? '-once-confirmed' : ''}`, effect);
  return [...groups].map(([key, group]) => {
    const sure = group.filter(({ isGuess }) => !isGuess);
    const [first] = (sure.length > 0 ? sure : group) as [Effect];
    const [element, name] = OUTLETS[outletOf(first)];
    const id = `${session}/answer-as-${key}`;
    const detail = detailOf(group, origin);
    const shown = detail.trace?.find(({ role }) => role === 'effect');
    const span = group
      .map(({ sink }) => spanAt(sink.site))
      .find(({ file, line }) => file === shown?.file && line === shown.line);
    facts.add('sinks', id, sure.length > 0 ? element : { ...element, assumed: true }, { ...detail, span, name });
    if (first.isConfirmed) facts.add('controls', `${id}/approval`, { kind: 'approval', on: [id] }, { span });
    return id;
  });
}
