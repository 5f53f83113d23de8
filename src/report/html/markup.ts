import { html } from 'hono/html';
import { escapeTerminal } from '../../guards/escape.ts';
import { grouped, sentenceParts } from '../view.ts';

/** Markup that is already escaped. The `html` tag escapes everything else that it is given. */
export type Markup = ReturnType<typeof html>;
type Content = Markup | string | readonly (Markup | string)[];

export const code = (text: string): Markup => html`<code>${escapeTerminal(text)}</code>`;

/** A long path breaks after a slash, so that its names and its line number stay whole. */
export const breakable = (text: string): Markup =>
  html`${escapeTerminal(text)
    .split(/(?<=\/)(?=\S)(?<=\S{12})/)
    .map((part, index) => html`${index > 0 ? html`<wbr>` : ''}${part}`)}`;

export const sentence = (text: string): Markup => html`${sentenceParts(text, breakable, code)}`;

const MAX_UNFOLDED = 25;

/** The first of many items, and the rest behind a fold, so that the next section stays within reach. */
export function folded<T>(items: readonly T[], show: (part: readonly T[]) => Markup, max = MAX_UNFOLDED): Markup {
  if (items.length <= max * 1.5) return show(items);
  return html`${show(items.slice(0, max))}<details class="more"><summary>${grouped(items.length - max)} more</summary>${show(items.slice(max))}</details>`;
}

export const list = (items: readonly string[]): Markup =>
  folded(items, (part) => html`<ul>${part.map((item) => html`<li>${sentence(item)}</li>`)}</ul>`);

export function table(columns: readonly string[], rows: readonly (readonly Content[])[], whenEmpty = 'None.'): Markup {
  if (rows.length === 0) return html`<p>${whenEmpty}</p>`;
  const head = columns.map((column) => html`<th scope="col">${column}</th>`);
  // On a phone each row becomes a block, whose cells carry their column's name.
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, at) => html`<td data-column="${columns[at]}">${cell}</td>`)}</tr>`,
  );
  return folded(
    body,
    (part) => html`<div class="rows"><table><thead><tr>${head}</tr></thead><tbody>${part}</tbody></table></div>`,
  );
}
