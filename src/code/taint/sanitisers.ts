import type { SanitiserRow } from '../../knowledge/libraries/rows.ts';
import { isGiven } from '../calls/selectors.ts';
import { argumentOf, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { IN_STRING, SAFE, SAFE_FOR, SPLIT, safeAfter, safeFor } from './marks.ts';
import { heldAfter, isDoubledInVain, QUOTED_INTERPRETERS } from './misuse.ts';
import { safeAfterReplace, safeInGroup } from './patterns.ts';

/** Whether a file turns an option on. One that does not import the library may have its object from any other. */
function isTurnedOn({ graph }: Program, setting: string, library: string[], call: Value): boolean {
  const [option = '', value = true] = setting.split('=');
  const setsIt = ({ keys, inputs }: Value): boolean => inputs[keys?.indexOf(option) ?? -1]?.payload === value;
  const isMadeHere = call.module.externals.some(({ payload }) => library.includes(payload as string));
  return (isMadeHere ? [call.module] : graph.modules).some(({ records }) => records.some(setsIt));
}

/** A Markdown renderer may be given a hook that sanitises all its output. */
function isCleanedAfter({ graph }: Program, call: Value): boolean {
  const cleans = (each: Value): boolean =>
    (safeAfter(graph.rows(graph.knowledge.sanitisers, each)) & SAFE_FOR.html) !== 0;
  return (
    graph.summariesOf(call).some(({ does }) => does === 'renders') &&
    graph.modules.some(({ functions }) =>
      functions.some(({ name, calls }) => name === 'postprocess' && calls.some(cleans)),
    )
  );
}

/** What a call that replaces, splits or serialises text makes it safe for. */
function rewritten(program: Program, call: Value): number {
  const { constants } = program;
  const [name, object] = [nameOf(call.first), receiverOf(call)];
  if (name === 'group' && object) return marksOfGroup(program, object, String(argumentOf(call, 0)?.payload ?? 0));
  if (name === 'findall') {
    const patterns = constants.of(call.inputs.length > 2 ? argumentOf(call, 0) : object);
    return patterns.reduce((marks, pattern) => marks & safeInGroup(pattern, 0), SAFE);
  }
  if (name === 'join' && object?.op === 'call' && nameOf(object.first) === 'split')
    return safeAfterReplace(
      constants.of(argumentOf(object, 0))[0] as string,
      constants.of(argumentOf(call, 0))[0] as string,
    );
  // Pasted into a program, JSON is a literal.
  if (/^(?:dumps|stringify)$/.test(name))
    return call.uses.length > 0 &&
      call.uses.every(({ op }) => op === 'join') &&
      /\w[(=]/.test(call.uses[0]?.inputs.map(({ text }) => text).join('') ?? '')
      ? SAFE_FOR.code
      : 0;
  if (/^(?:marked|parse)$/.test(name) && isCleanedAfter(program, call)) return SAFE_FOR.html;
  if (name === 'split') return SPLIT | (argumentOf(call, 0)?.text === "'" ? SAFE_FOR.sql : 0);
  if (!/^(?:replace|replaceAll|sub)$/.test(name)) return 0;
  const isCompiled = name === 'sub' && call.inputs.length === 3;
  const [pattern = ''] = constants.of(isCompiled ? receiverOf(call) : argumentOf(call, 0));
  const [replacement = ''] = constants.of(argumentOf(call, isCompiled ? 0 : 1));
  const replacesAll =
    call.module.language === 'python' || name === 'replaceAll' || /^\/.*\/[a-z]*g[a-z]*$/s.test(pattern);
  const earlier: string[] = [];
  for (let link = receiverOf(call); link?.op === 'call' && /^replace/.test(nameOf(link.first)); link = receiverOf(link))
    earlier.push(constants.of(argumentOf(link, 0))[0] as string);
  const marks = replacesAll ? safeAfterReplace(pattern, replacement, earlier) : 0;
  return marks === SAFE_FOR.sql && isDoubledInVain(program, call, replacement) ? 0 : marks;
}

/** The sanitisers' rows that hold for a call. */
export const sanitisersOf = (program: Program, call: Value): SanitiserRow[] =>
  program.graph
    .rows(program.graph.knowledge.sanitisers, call)
    .filter(
      (row) =>
        isGiven(call, row, (input) => program.constants.of(input)) &&
        !(row.without && program.constants.option(call, row.without)),
    )
    .filter(({ unless, library = [] }) => !(unless && isTurnedOn(program, unless, library, call)));

/** What a call into a library does to the text that passes through it. */
export function marksOfCall(program: Program, call: Value, rows: SanitiserRow[]): number {
  const own = rewritten(program, call);
  // What is escaped for a string of code is as safe where that code is an interpreter's argument.
  const isLiteral = own & safeFor(['code', 'sql']) && QUOTED_INTERPRETERS.test(call.module.file.text);
  return heldAfter(
    program,
    call,
    own | safeAfter(rows.filter(({ does }) => !does)) | (isLiteral ? SAFE_FOR.program | IN_STRING : 0),
  );
}

/** The last part of a text that is split at each slash is a file's name. */
export const marksOfLastPart = (parts: Value): number =>
  parts.op === 'call' &&
  /^r?split$/.test(nameOf(parts.first)) &&
  /^(?:\/|\/\[(?=[^\]]*\/)[\\/]+\]\+?\/)$/.test(argumentOf(parts, 0)?.text ?? '')
    ? SAFE_FOR.file
    : 0;

/** What one group of a regular expression's match is safe for. */
export function marksOfGroup({ constants }: Program, match: Value, group: string | undefined): number {
  const call = match.op === 'merge' && match.inputs.length === 1 ? match.first : match;
  if (call.op !== 'call' || !/^\d$/.test(group ?? '') || !/^(?:match|search|fullmatch|exec)$/.test(nameOf(call.first)))
    return 0;
  const isGiven = call.module.language === 'script' ? nameOf(call.first) === 'match' : call.inputs.length > 2;
  const patterns = constants.of(isGiven ? argumentOf(call, 0) : receiverOf(call));
  return patterns.reduce((marks, pattern) => marks & safeInGroup(pattern, Number(group)), SAFE);
}
