import { argumentOf, nameOf, receiverOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { SAFE, SAFE_FOR, SPLIT, safeFor } from './marks.ts';
import { safeAfterReplace } from './patterns.ts';

/** Whether a file turns an option on. One that does not import the library may have its object from any other. */
function isTurnedOn({ graph }: Program, option: string, library: string[], call: Value): boolean {
  const setsIt = ({ keys, inputs }: Value): boolean => inputs[keys?.indexOf(option) ?? -1]?.payload === true;
  const isMadeHere = call.module.externals.some(({ payload }) => library.includes(payload as string));
  return (isMadeHere ? [call.module] : graph.modules).some(({ records }) => records.some(setsIt));
}

/** What a call that replaces, splits or serialises text makes it safe for. */
function rewritten({ constants }: Program, call: Value): number {
  const name = nameOf(call.first);
  // Pasted into a program, JSON is a literal.
  if (/^(?:dumps|stringify)$/.test(name))
    return call.uses.length > 0 &&
      call.uses.every(({ op }) => op === 'join') &&
      /\w[(=]/.test(call.uses[0]?.inputs.map(({ text }) => text).join('') ?? '')
      ? SAFE_FOR.code
      : 0;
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
  return replacesAll ? safeAfterReplace(pattern, replacement, earlier) : 0;
}

/** What a call into a library does to the text that passes through it. */
export function marksOfCall(program: Program, call: Value): number {
  const { graph } = program;
  const cleared = graph
    .rows(graph.knowledge.sanitisers, call)
    .filter(({ unless, library = [] }) => !unless || !isTurnedOn(program, unless, library, call))
    .map(({ clears = [] }) => (clears === 'all' ? SAFE : safeFor(clears)));
  return cleared.reduce((all, each) => all | each, rewritten(program, call));
}
