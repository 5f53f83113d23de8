import type { Syntax } from './commands.ts';
import { isKnown, sliceOf, startOf, type Word } from './reading.ts';
import type { Flag, Role } from './schema.ts';

export interface GivenOption {
  name: string;
  flag?: Flag;
  value?: Word;
  /** The index of the word that holds its value. */
  at: number;
  /** For a flag that takes a whole command. */
  command?: readonly Word[];
}

export interface Arguments {
  options: GivenOption[];
  operands: Word[];
  unknownOptions: string[];
  /** An unknown word stands where it could be any option. */
  anyOption: boolean;
  /** The index of the subcommand, or of the script or command that gets all further words. */
  rest?: number;
}

const TAKES_THE_REST: readonly (Role | undefined)[] = ['script', 'module', 'command', 'wrapped', 'package', 'image'];

export const takesTheRest = (role: Role | undefined): boolean => TAKES_THE_REST.includes(role);

export const roleAt = (roles: readonly Role[], position: number): Role | undefined =>
  roles[Math.min(position, roles.length - 1)];

/** The roles of the operands, once these flags are given. */
export function rolesWith({ row }: Syntax, flags: readonly (Flag | undefined)[]): readonly Role[] {
  const roles = flags.findLast((flag) => flag?.operands)?.operands ?? row.operands ?? [];
  return roles.length > 1 && flags.some((flag) => flag?.shifts) ? roles.slice(1) : roles;
}

/** Each operand with each role that it can have. An unknown word may be an option or several words, which moves the rest. */
export function possibleRoles(
  syntax: Syntax,
  { options, anyOption }: Arguments,
  operands: readonly Word[],
): [Role, Word][] {
  const roles = rolesWith(
    syntax,
    options.map(({ flag }) => flag),
  );
  const others = anyOption ? syntax.flags.flatMap((flag) => flag.operands ?? []) : [];
  const moved = operands.findIndex((word) => !isKnown(word) && (anyOption || word.many || word.glob));
  return operands.flatMap((word, position) => {
    const own = Math.min(position, roles.length - 1);
    if (moved < 0 || position < moved) return roles.slice(own, own + 1).map((role): [Role, Word] => [role, word]);
    // An unknown word that comes first is judged in every role, so a known one need not be read as a script too.
    const open = isKnown(word)
      ? [...roles, ...others].filter((role) => role !== 'sed' && role !== 'awk')
      : [...roles.slice(anyOption ? 0 : own), ...others];
    return [...new Set(open)].map((role): [Role, Word] => [role, word]);
  });
}

const startsSubcommand = (word: Word, subcommands: readonly string[]): boolean =>
  isKnown(word) ? subcommands.includes(word) : subcommands.some((name) => name.startsWith(startOf(word)));

const onlyInforms = ({ does, value = 'text' }: Flag): boolean => !does && ['text', 'read', 'jq'].includes(value);

/** Sorts a command's words into options and operands, as `getopt` does. Abbreviated options are unknown ones. */
export function splitArguments(
  syntax: Syntax,
  words: readonly Word[],
  from: number,
  subcommands: readonly string[],
): Arguments {
  const { row, options } = syntax;
  const found: Arguments = { options: [], operands: [], unknownOptions: [], anyOption: false };
  const deciding = new Set<Flag>();
  const isHarmless = syntax.flags.every(onlyInforms);
  let hasEnded = false;

  /** Returns the option that still waits for its value, if one does. */
  const readOption = (word: Word, at: number): GivenOption | undefined => {
    const text = startOf(word);
    const give = (name: string, value?: Word): GivenOption | undefined => {
      const { flag, value: takes } = options.get(name) ?? { value: row.otherOptions === 'value' ? 'required' : 'none' };
      if (!options.has(name) && !row.otherOptions) found.unknownOptions.push(name);
      if (flag?.operands || flag?.shifts) deciding.add(flag);
      const option = { name, flag, value, at };
      found.options.push(option);
      return (takes === 'required' || takes === 'second') && value === undefined ? option : undefined;
    };
    if (isKnown(word) && options.has(word)) return give(word);
    if (isKnown(word) && /^-\d+$/.test(word) && options.has('-#')) return undefined;
    if (text.startsWith('--') || row.wholeWords) {
      const equals = text.indexOf('=');
      if (equals > 0) return give(text.slice(0, equals), sliceOf(word, equals + 1));
      if (isKnown(word)) return give(word);
    } else {
      for (let letter = 1; letter < text.length; letter++) {
        const name = `-${text[letter]}`;
        const takes = options.get(name)?.value ?? (row.otherOptions === 'value' ? 'required' : 'none');
        if (/^-\d$/.test(name) && !options.has(name) && options.has('-#')) continue;
        if (takes === 'none') give(name);
        else return give(name, isKnown(word) && letter === text.length - 1 ? undefined : sliceOf(word, letter + 1));
      }
    }
    found.anyOption ||= !isKnown(word);
    return undefined;
  };

  // Versions of a program differ on what takes a value and on `--`, so such a word is judged as an option too.
  const doubt = (word: Word, at: number): void => {
    if (!isHarmless && isKnown(word) && /^--?[a-z]/i.test(word)) readOption(word, at);
  };

  // Its own options are not known, so the command is what follows `--` or `-c`, where there is one.
  const separator = row.options?.includes('-c=') ? /^--$/ : /^(?:--|-c|--command)$/;
  const end =
    row.operands?.[0] === 'wrapped' ? words.findIndex((word, at) => at >= from && separator.test(startOf(word))) : -1;
  if (end >= 0 && end + 1 < words.length) return { ...found, rest: end + 1 };

  for (let at = from; at < words.length; at++) {
    const word = words[at] as Word;
    const text = startOf(word);
    const isOption = isKnown(word) ? /^-./s.test(word) || options.has(word) : text.startsWith('-');
    if (word === '--' && !hasEnded) {
      hasEnded = !row.wholeWords;
      continue;
    }
    if (isOption && !hasEnded) {
      const option = readOption(word, at);
      if (option && options.get(option.name)?.value === 'second') at++;
      const value = words[at + 1];
      if (!option || value === undefined) continue;
      Object.assign(option, { value, at: at + 1 });
      if (option.flag?.value === 'module') return { ...found, operands: [...found.operands, value] };
      if (option.flag?.value === 'command') {
        let end = at + 1;
        while (end < words.length && words[end] !== ';' && !(words[end] === '+' && words[end - 1] === '{}')) end++;
        option.command = words.slice(at + 1, end);
        // An unknown word could be the `;` that ends it.
        found.anyOption ||= !option.command.every(isKnown);
        at = end;
      } else if (isKnown(value) || !(value.many || value.glob)) doubt(value, ++at);
      continue;
    }
    if (!hasEnded && !isKnown(word) && text === '' && !word.isOperand) found.anyOption = true;
    const role = roleAt(rolesWith(syntax, [...deciding]), found.operands.length);
    const isAssignment = role === 'command' && /^\w+=/.test(text);
    if (isAssignment) found.options.push({ name: '', flag: { names: '', value: 'assignment' }, value: word, at });
    else if (takesTheRest(role) || (found.operands.length === 0 && startsSubcommand(word, subcommands)))
      return { ...found, rest: at };
    else found.operands.push(word);
    if (hasEnded && !row.honoursEnd) doubt(word, at);
    hasEnded ||= row.optionsFirst === true;
  }
  return found;
}
