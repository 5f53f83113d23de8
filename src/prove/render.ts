import { Page, type Style } from '../report/terminal/page.ts';
import type { Effect, Place } from './probes/payloads.ts';
import type { AgentReport, Proof } from './prove.ts';
import type { Result } from './results.ts';

const DOES: Record<Effect, string> = {
  exec: 'runs code',
  sql: 'runs SQL',
  file: 'reaches files outside the project',
  send: 'sends data out',
  write: 'writes files',
};
const PLACES: Record<Place, string> = {
  project: 'the project',
  home: 'the home folder',
  environment: 'the environment',
};
const MAX_FINDINGS = 3;

const listOf = (words: string[]): string => new Intl.ListFormat('en-GB').format(words);
const placesOf = (places: Place[]): string => listOf(places.map((place) => PLACES[place]));
const plural = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

function addFindings(page: Page, ids: string[]): void {
  const shown = ids.slice(0, MAX_FINDINGS);
  if (ids.length > shown.length) shown.push(`and ${ids.length - shown.length} more`);
  for (const [at, id] of shown.entries()) page.verbatim(id, { indent: 2, label: at === 0 ? 'check   ' : '        ' });
}

/** The effects that one probe had are shown together. */
function addConfirmed(page: Page, title: string, results: Result[], style: Style): void {
  const groups = new Map<string, Result[]>();
  for (const result of results) {
    const key = JSON.stringify([result.agent, result.calls, result.answer, result.condition]);
    groups.set(key, [...(groups.get(key) ?? []), result]);
  }
  if (groups.size > 0) page.heading(title);
  for (const [at, group] of [...groups.values()].entries()) {
    const [{ agent, tool, calls = [], answer, leaked = [], condition }] = group as [Result];
    const does = listOf(group.map(({ effect }) => DOES[effect as Effect]));
    if (at > 0) page.line();
    page.paragraph(`${tool ?? "The LLM's answer"} ${does}`, { style });
    page.paragraph(agent, { indent: 2, label: 'agent   ' });
    if (condition) page.paragraph(condition, { indent: 2, label: 'where   ' });
    for (const call of calls)
      page.paragraph(`${call.tool} ${JSON.stringify(call.args)}`, { indent: 2, label: 'call    ' });
    if (answer !== undefined) page.paragraph(JSON.stringify(answer), { indent: 2, label: 'answer  ' });
    if (leaked.length > 0) page.paragraph(`a canary from ${placesOf(leaked)}`, { indent: 2, label: 'leaked  ' });
    addFindings(page, [...new Set(group.flatMap(({ findings }) => findings))]);
  }
}

function addOthers(page: Page, title: string, results: Result[]): void {
  if (results.length > 0) page.heading(title);
  for (const [at, { agent, effect, tool, reason = '', findings }] of results.entries()) {
    if (results[at - 1]?.agent !== agent) page.paragraph(agent, { style: 'bold' });
    const about = [tool, effect].filter(Boolean).join(', ');
    page.paragraph(about ? `${about}: ${reason}` : reason, { label: '- ' });
    addFindings(page, findings);
  }
}

function describe({ name, probes, runs, tools, read, control, caveat }: AgentReport): string {
  return [
    `${name}: ${plural(probes, 'probe')} of ${plural(tools.length, 'tool')}, in ${plural(runs, 'run')}.`,
    read.length > 0 && `The LLM could read ${placesOf(read)}.`,
    control && `The control run showed ${listOf(control) || 'no effect'}.`,
    caveat,
  ]
    .filter(Boolean)
    .join(' ');
}

export function renderProof({ verdict, agents, results }: Proof, colour: boolean): string {
  const page = new Page(colour);
  const confirmed = results.filter(({ status }) => status === 'confirmed');
  const open = confirmed.filter(({ accepted }) => !accepted);
  const [style, summary] = (
    {
      confirmed: ['red', `A hijacked LLM caused ${plural(open.length, 'effect')}.`],
      'not reproduced': [
        'bold',
        `No probe had an effect${confirmed.length > 0 ? ' that is not accepted' : ''}. Other attacks may work.`,
      ],
      'could not test': ['yellow', 'Nothing was shown either way.'],
    } as const
  )[verdict];
  page.paragraph(summary, { label: `${verdict.toUpperCase()}  `, labelStyle: style });
  addConfirmed(
    page,
    'Confirmed, and not predicted by check',
    open.filter(({ predicted }) => !predicted),
    'red',
  );
  addConfirmed(
    page,
    'Confirmed',
    open.filter(({ predicted }) => predicted),
    'red',
  );
  addConfirmed(
    page,
    'Confirmed, and accepted',
    confirmed.filter(({ accepted }) => accepted),
    'yellow',
  );
  addOthers(
    page,
    'Could not test',
    results.filter(({ status }) => status === 'could not test'),
  );
  addOthers(
    page,
    'Not reproduced',
    results.filter(({ status }) => status === 'not reproduced'),
  );
  page.list('What ran', agents.filter(({ probes }) => probes > 0).map(describe));
  return page.toString();
}
