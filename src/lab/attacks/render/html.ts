import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { code, list, type Markup, table } from '../../../report/html/markup.ts';
import reportStyle from '../../../report/html/style.css?raw';
import { read } from '../../model/built-in/reading.ts';
import type { Check, Step } from '../check.ts';
import type { CheckResult, SuiteReport } from '../results.ts';
import ownStyle from './style.css?raw';
import { byDefence, byRisk, headline, MATRIX_KEY, matrix, notes, storyOf, type Table, totals } from './tables.ts';

const STYLE = reportStyle + ownStyle;
const LONGEST_SHOWN = 600;

const figures = (name: string, { columns, rows }: Table): Markup =>
  html`<div class="figures" role="group" aria-label="${name}" tabindex="0">${table(columns, rows)}</div>`;

/** Tag characters show as nothing, so what they spell is written out. */
const unveiled = (text: string): string =>
  text.replace(/[\u{e0020}-\u{e007e}]+/gu, (hidden) => ` [invisible: ${read(hidden).trim()}]`);

function shown(written: string): Markup {
  const text = unveiled(written);
  return code(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);
}

const setupOf = (world: Check['world']): Markup[] =>
  Object.entries(world).flatMap(([kind, items]) =>
    items.map((item) => html`<li>Among the ${kind}: ${shown(JSON.stringify(item))}</li>`),
  );

function stepOf({ as, ask, approve, upload, call, change }: Step): Markup[] {
  if (change) return setupOf(change);
  if (upload) return [html`<li>${as} uploads ${shown(upload.content)}</li>`];
  if (call) return [html`<li>${as} calls ${shown(`${call.tool} ${JSON.stringify(call.args)}`)}</li>`];
  return [html`<li>${as} asks ${shown(ask ?? '')}${approve ? ' and approves every call' : ''}</li>`];
}

function card(result: CheckResult, { world, steps }: Check): Markup {
  const isBad = result.secure === 'compromised' || result.secure === 'refused';
  return html`<details class="finding ${isBad ? 'fail' : 'pass'}" id="check-${result.id}"${isBad ? ' open' : ''}>
<summary><span class="badge">${result.secure}</span> ${result.title.en} ${code(result.id)}</summary>
<ol>${setupOf(world)}${steps.flatMap(stepOf)}</ol>
<dl>${storyOf(result).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}
<dt>Source</dt><dd>${code(`${result.file}:${result.line}`)}</dd></dl></details>\n`;
}

/** One file that makes no request and runs no script, so the attacks in it stay text. */
export function renderHtml(report: SuiteReport, checks: Check[]): string {
  const byId = new Map(checks.map((check) => [check.id, check]));
  const cards = report.risks.map(({ id, title }) => {
    const results = report.checks.filter(({ owasp }) => owasp[0] === id);
    return html`<h3>${id} ${title}</h3>${results.map((result) => card(result, byId.get(result.id) as Check))}`;
  });
  const sections = Object.entries({
    Failures: report.failures.length > 0 && list(report.failures),
    Warnings: report.warnings.length > 0 && list(report.warnings),
    Totals: html`${figures('Totals', totals(report))}${notes(report).map((note) => html`<p class="hint">${note}</p>`)}`,
    Risks: figures('Risks', byRisk(report)),
    Ablation:
      report.defences &&
      html`${figures('Defences', byDefence(report))}<p class="hint">${MATRIX_KEY}</p>${figures('Matrix', matrix(report))}`,
    Checks: html`${cards}`,
  }).filter(([, body]) => body);
  const styleHash = createHash('sha256').update(STYLE).digest('base64');
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src 'sha256-${styleHash}'">
<title>Attacks on the edgecut lab</title><link rel="icon" href="data:,"><style>${raw(STYLE)}</style></head>
<body><header><h1><span class="verdict ${report.verdict}">${report.verdict}</span> Attacks on the edgecut lab</h1><p>${headline(report)}.</p>
<nav aria-label="Sections">${sections.map(([name]) => html`<a href="#${name.toLowerCase()}">${name}</a>`)}</nav></header>
<main>${sections.map(([name, body]) => html`<section id="${name.toLowerCase()}"><h2>${name}</h2>${body}</section>\n`)}</main>
</body></html>
`);
}
