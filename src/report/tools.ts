import type { Effect } from '../core/model/vocabulary.ts';
import type { HiddenInstruction } from '../knowledge/tools/hidden.ts';
import type { Label, LabelledTool } from '../knowledge/tools/traits.ts';
import { cell, columnWidth, Page } from './terminal/page.ts';

export interface ToolRow extends Pick<LabelledTool, 'name' | 'labels' | 'destinations' | 'basis' | 'reasons'> {
  server?: string;
  effects: Effect[];
  flags: HiddenInstruction[];
}

const LABELS = ['untrusted', 'private', 'egress', 'state'] as const;

export function renderTools(rows: readonly ToolRow[], colour: boolean): string {
  const page = new Page(colour);
  const width = columnWidth(['Tool', ...rows.map(({ name }) => name)], 42) + 2;
  const mark = (label: Label, title: string): string =>
    page.paint((label === 'unknown' ? '?' : label ? 'yes' : '-').padEnd(title.length + 2), label ? 'yellow' : 'dim');
  page.line(page.paint(cell('Tool', width) + LABELS.join('  '), 'bold'));
  for (const [at, { name, server, labels, reasons, flags }] of rows.entries()) {
    if (server !== undefined && server !== rows[at - 1]?.server) page.heading(server);
    page.line(`${cell(name, width - 2)}  ${LABELS.map((label) => mark(labels[label], label)).join('')}`);
    page.paragraph(reasons.join(' '), { indent: 2, style: 'dim' });
    for (const { where, rule, quote } of flags)
      page.paragraph(`${rule}, in ${where}: "${quote.replace(/\s+/g, ' ')}"`, {
        indent: 2,
        label: 'HIDDEN INSTRUCTION ',
        labelStyle: 'red',
      });
  }
  const has = (...wanted: (typeof LABELS)[number][]): boolean =>
    rows.some(({ labels }) => wanted.some((label) => labels[label] === true));
  const abilities = [
    has('untrusted') && 'read untrusted text',
    has('private') && 'hold private data',
    has('egress', 'state') && 'act',
  ].filter(Boolean);
  const flagged = rows.filter(({ flags }) => flags.length > 0).length;
  page.line();
  page.paragraph(
    `Tools: ${rows.length}. With hidden instructions: ${flagged}. With them an LLM can: ${abilities.join(', ') || 'nothing for certain'}.`,
  );
  return page.toString();
}
