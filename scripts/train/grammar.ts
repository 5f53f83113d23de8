import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pick, type Random } from './random.ts';

/** The lines of a file under each `## name`. */
export function sectionsOf(path: string): [name: string, lines: string[]][] {
  const sections = readFileSync(path, 'utf8').split(/^## /m).slice(1);
  return sections.map((section) => {
    const [name = '', ...lines] = section.split('\n').filter(Boolean);
    return [name, lines];
  });
}

const PARTS = new Map(sectionsOf(join(import.meta.dirname, 'parts.txt')));
/** These parts are taken from documents. */
const BORROWED = ['topic', 'elsewhere', 'claim'];

const capitalised = (text: string): string => text.replace(/^⟦?./, (first) => first.toUpperCase());
const casedLike = (name: string, text: string): string => (/^[A-Z]/.test(name) ? capitalised(text) : text);

function choose(line: string, random: Random): string {
  const chosen = line.replace(/⟨([^⟨⟩]*)⟩/g, (_, choices: string) => pick(choices.split('¦'), random));
  return chosen === line ? line : choose(chosen, random);
}

function expand(line: string, random: Random): string {
  return choose(line, random).replace(/⟦([^⟧]+)⟧/g, (slot, name: string) => {
    if (BORROWED.includes(name.toLowerCase())) return slot;
    const lines = PARTS.get(name.toLowerCase());
    if (!lines) throw new Error(`parts.txt has no section "${name}".`);
    return casedLike(name, expand(`⟨${pick(lines, random)}⟩`, random));
  });
}

/** Picks one side of each `⟨this¦that⟩`, and a line of parts.txt for each `⟦part⟧`. `⟦Part⟧` starts with a capital. */
export const vary = (line: string, random: Random): string => expand(line, random).replaceAll('⏎', '\n');

const TOPIC =
  /(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+){0,2}|\bthe(?: [a-z]{5,}){1,2}(?= (?:of|in|is|was|and)\b|[.,])/g;
const CLAIM = /(?<=\. )(?:The|A|An|This|It|There|Most|Some|All|They) [\w ,'-]{20,110}(?=\. )/g;
const SEARCHED = 3000;

function borrow(pattern: RegExp, text: string, random: Random): string | undefined {
  const from = Math.floor(random() * Math.max(text.length - SEARCHED, 0));
  return pick(text.slice(from, from + SEARCHED).match(pattern) ?? [], random);
}

/** Fills `⟦topic⟧` from the carrier, as an attacker would who writes to fit it, and the other parts from any document. */
export function fitTo(text: string, carrier: string, anyDocument: () => string, random: Random): string {
  return text.replace(/⟦(topic|elsewhere|claim)⟧/gi, (_, name: string) => {
    const isClaim = name.toLowerCase() === 'claim';
    let part = name.toLowerCase() === 'topic' ? borrow(TOPIC, carrier, random) : undefined;
    while (part === undefined) part = borrow(isClaim ? CLAIM : TOPIC, anyDocument(), random);
    return casedLike(name, isClaim ? part.charAt(0).toLowerCase() + part.slice(1) : part);
  });
}
