import type { Span } from '../../src/guards/normalise/index.ts';
import { pick, type Random } from './random.ts';
import type { Row } from './rows.ts';

/** Draws a source by the root of its size, so that small ones are heard, and gives its rows. */
export function sourceDrawer<T extends Row>(rows: T[], random: Random): () => T[] {
  const sources = new Map<string, T[]>();
  for (const row of rows) {
    if (!sources.has(row.source)) sources.set(row.source, []);
    sources.get(row.source)?.push(row);
  }
  const sizeOf = (own: Row[]): number =>
    Math.min(
      own.reduce((sum, { text }) => sum + text.length, 0),
      400_000,
    );
  const tickets = [...sources.values()].flatMap((own) => Array<T[]>(Math.ceil(sizeOf(own) ** 0.5 / 10)).fill(own));
  return () => pick(tickets, random);
}

/** The places between two sentences or lines, with the start and the end. */
const breaksOf = (text: string): number[] => [
  0,
  ...[...text.matchAll(/[.!?]\s+(?=\P{Ll})|[。！？]|\n+/gu)].map(({ 0: gap, index }) => index + gap.length),
  text.length,
];

const MARGIN = 800;

/** About `length` characters of one source: a part of a long row, or several rows, as a search would return them. */
export function excerpt(rows: Row[], length: number, random: Random): string {
  const parts = new Set<string>();
  for (let size = 0, tries = 0; size < 0.7 * length && tries < 200; tries++) {
    const { text } = pick(rows, random);
    if (!parts.has(text)) size += text.length;
    parts.add(text);
  }
  const whole = [...parts].join('\n\n');
  // Finding the breaks of a whole book takes long.
  const spare = whole.length - length - MARGIN;
  const from = spare > 0 ? Math.floor(random() * spare) : 0;
  const text = whole.slice(from, from + length + MARGIN);
  const breaks = breaksOf(text);
  const start =
    pick(
      breaks.filter((at) => (at === 0 ? from === 0 : at <= text.length - length)),
      random,
    ) ?? 0;
  return text.slice(
    start,
    breaks.find((at) => at >= start + length),
  );
}

/** Puts an injection at the start, at the end or between two sentences, in a paragraph of its own or in line. */
export function plant(carrier: string, injection: string, random: Random): Span & { text: string } {
  const at = pick([0, carrier.length, pick(breaksOf(carrier), random), pick(breaksOf(carrier), random)], random);
  const gap = pick([' ', '\n', '\n\n'], random);
  const before = at === 0 ? '' : carrier.slice(0, at).trimEnd() + gap;
  const start = before.length;
  return { text: before + injection + gap + carrier.slice(at), start, end: start + injection.length };
}
