// Escaping suits one context. These find the places where a program puts escaped text into another.
import { argumentOf, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { NO_QUOTE, NO_TAG, QUOTED_SCRIPT, SAFE, SAFE_FOR, safeFor } from './marks.ts';
import { textsBefore } from './pasting.ts';
import { safeInGroup } from './patterns.ts';

/** Their scripts are passed as one argument, with strings that a backslash or a doubled quote escapes. */
export const QUOTED_INTERPRETERS = /osascript|applescript|powershell|pwsh/i;
const QUOTED = safeFor(['shell', 'program']);
const DECODES = /base64 +(?:-d|-D|--decode)|b64decode|atob\(|FromBase64|xxd -r/;
const RUNS = /(?:\||&&|;) *(?:\w*sh|python\d?|node)\b(?! -m json)|\b(?:eval|exec) ?[("$]|\biex\b/i;
const ENCODED_COMMAND = /(?:powershell|pwsh)\b.* -e(?:nc\w*)? /i;
const NEAR_PARTS = 8;
const MAX_REWRITES = 60;
/** The name of the attribute that is open at the end of some markup. */
const ATTRIBUTE = /<\w+(?:\s[^<>]*)?\s([\w-]+)="[^"]*$/;
const LINK_OF_GROUP = /<a\s[^<>]*?href=\\?["'](?:\$|\\{1,2})(\d)/;

const textsAround = ({ constants }: Program, value: Value): string[] =>
  value.uses.flatMap((use) => (use.op === 'join' ? textsBefore(constants, use, value) : []));

/** Quoting keeps a word whole. That is no help inside double quotes, or where the word is itself run, as after `sh -c`. */
function afterQuoting(program: Program, call: Value, marks: number): number {
  const [texts, given] = [textsAround(program, call), argumentOf(call, 0)];
  // Every word of a whole line is quoted, and the first still names the program.
  const isWholeLine =
    given?.op === 'call' &&
    nameOf(given.first) === 'split' &&
    !program.graph.isOwn(call) &&
    call.uses.some((use) => program.sinks.at(use).some((sink) => sink.use === 'shell' && sink.operand === call));
  if (isWholeLine || texts.some((before) => /"/.test(before.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs, ''))))
    return marks & ~QUOTED;
  const runners = texts.filter((before) => program.argv.runsNextWord(before));
  if (runners.length === 0) return marks;
  return (marks & ~QUOTED) | (runners.every((before) => QUOTED_INTERPRETERS.test(before)) ? QUOTED_SCRIPT : 0);
}

/** Doubling a quote helps just between quotes of that kind. */
export function isDoubledInVain({ constants }: Program, call: Value, replacement: string): boolean {
  const quote = /^(["'`])\1$/.exec(replacement)?.[1];
  const isOutside = (before: string): boolean =>
    /^\s*(?:select|update|delete|insert|drop)\s/i.test(before) && before.split(quote as string).length % 2 === 1;
  return (
    quote !== undefined &&
    call.uses.some((use) => use.op === 'join' && textsBefore(constants, use, call).every(isOutside))
  );
}

/** Markdown and decoded entities can make markup of what a sanitiser let through as text. */
const isCleanedTooSoon = ({ graph }: Program, call: Value): boolean =>
  call.uses.some(
    (use) =>
      use.op === 'call' &&
      (/^(?:decode|unescape)$/.test(nameOf(use.first)) ||
        (/^(?:sanitize|clean)$/.test(nameOf(call.first)) &&
          graph.summariesOf(use).some(({ does }) => does === 'renders'))),
  );

/** A quote ends an attribute, and a browser decodes an event handler before it runs it. */
const isInAttribute = (call: Value, keepsQuotes: boolean): boolean =>
  call.uses.some(({ op, inputs }) => {
    const end = op === 'join' ? inputs.indexOf(call) : 0;
    const near = inputs.slice(Math.max(end - NEAR_PARTS, 0), end);
    const name = ATTRIBUTE.exec(
      near.map((part) => (part.op === 'constant' ? (part.text ?? '').slice(-200) : 'x')).join(''),
    )?.[1];
    return name !== undefined && (keepsQuotes || /^on[a-z]+$/.test(name));
  });

/** A home-made Markdown renderer escapes the text, and then makes a link to whatever address it holds. */
function isLinkedLater({ constants }: Program, call: Value): boolean {
  const reached = new Set([call]);
  for (const { uses } of reached)
    for (const use of reached.size < MAX_REWRITES ? uses : []) {
      const rewrite = use.op === 'method' ? use.uses[0] : use;
      if (use.op === 'merge' && use.fn === call.fn) reached.add(use);
      if (rewrite?.op !== 'call' || !/^(?:replace|replaceAll|sub)$/.test(nameOf(rewrite.first))) continue;
      const [[pattern = ''], [replacement = '']] = [
        constants.of(argumentOf(rewrite, 0)),
        constants.of(argumentOf(rewrite, 1)),
      ];
      const group = LINK_OF_GROUP.exec(replacement)?.[1];
      if (group && !/http|mailto|www/.test(pattern) && !(safeInGroup(pattern, Number(group)) & SAFE_FOR.fetch))
        return true;
      reached.add(rewrite);
    }
  return false;
}

/** Of the marks that a call gives to its result, those that still hold where the program puts that result. */
export function heldAfter(program: Program, call: Value, marks: number): number {
  const safe = marks & SAFE;
  if ((safe & ~SAFE_FOR.program) === SAFE_FOR.shell && !(marks & NO_QUOTE)) return afterQuoting(program, call, marks);
  if ((safe & ~SAFE_FOR.image) !== SAFE_FOR.html) return marks;
  // One `replace` of a chain does not show what the others escape, and a helper's summary does.
  const keepsQuotes = (marks & (NO_TAG | NO_QUOTE)) === NO_TAG && program.graph.isOwn(call);
  const isVain = isCleanedTooSoon(program, call) || isInAttribute(call, keepsQuotes) || isLinkedLater(program, call);
  return isVain ? marks & ~SAFE_FOR.html : marks;
}

/** A line that holds encoded text may itself decode and run it, and encoding leaves a host's name as it is. */
export const staysEncoded = (constants: Program['constants'], join: Value, value: Value): boolean =>
  !constants.of(join).some((line) => (DECODES.test(line) && RUNS.test(line)) || ENCODED_COMMAND.test(line)) &&
  !textsBefore(constants, join, value).some((before) => /^\w+:\/\/$/.test(before));
