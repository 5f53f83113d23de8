import type { Json } from './json.ts';
import type { Call, Notices, TextFilter } from './types.ts';

export const filterWhole = (filter: TextFilter, text: string): string => filter.push(text) + filter.end();

/** Applications join the text parts of a reply, so one filter reads them all. */
export function filterParts(filter: TextFilter, parts: Json[]): void {
  const texts = parts.filter(({ text }) => typeof text === 'string');
  for (const part of texts) part.text = filter.push(part.text as string) + (part === texts.at(-1) ? filter.end() : '');
}

/** What the provider is told of a call that it has stored, and that the application never saw. */
export const HELD_RESULT = 'edgecut held this call, and it did not run.';

/** A notice starts a paragraph of its own, whatever text came before. */
export const noticeText = (notice: string): string => `\n\n${notice}`;

export const noticesFor = (calls: readonly Call[], notices: Notices): string =>
  calls.flatMap((call) => notices.get(call) ?? []).reduce((all, notice) => all + noticeText(notice), '');
