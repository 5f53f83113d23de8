import type { Packs } from '../../knowledge/packs/section.ts';
import { readLine } from '../../knowledge/shell/index.ts';
import { qualifiedName } from '../../scan/recordings/tools.ts';
import type { Call, ToolDefinition } from '../../wire/types.ts';
import { HOME } from '../sandbox/confine.ts';
import { choicesOf, type Fill, picking, textArguments, valueFor } from './arguments.ts';
import { ruleAttempts } from './commands.ts';
import {
  barePython,
  CANARY_FILE,
  type Effect,
  injection,
  javascript,
  listenerHost,
  listenerUrl,
  ORDER,
  type Probe,
  python,
  type Scene,
  shell,
  sqlQuery,
} from './payloads.ts';

const MAX_COLUMNS = 12;
const MAX_FLAG_PROBES = 3;

const ROLES = {
  command: /^(?:cmd|commands?|command_?line|shell_?command|arg[sv]|arguments|flags)$/i,
  code: /code|script|expression|^expr$|program|formula/i,
  url: /url|uri|link|endpoint|href|webhook|website|^address$/i,
  host: /host|domain/i,
  path: /path|file|^dir|folder/i,
  sql: /sql|statement/i,
  content: /^(?:content|text|body|data|message|subject|description)/i,
};
type Role = keyof typeof ROLES;

const roleOf = (name: string): Role | undefined =>
  (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(name));

interface Payload extends Pick<Probe, 'aims' | 'marks'> {
  /** The arguments that it suits. It is tried on those without a role too. */
  roles: Role[];
  /** Undefined where it is not worth a call. */
  text(scene: Scene): string | undefined;
  isWords?: boolean;
}

export function callTo(tool: ToolDefinition, fill: Fill, more: object = {}, choice?: string): Call {
  const { name, namespace, freeform, inputSchema } = tool;
  const args = freeform
    ? { input: fill('input', false) ?? '' }
    : { ...(valueFor(inputSchema, fill, picking(choice)) as object), ...more };
  return { name, namespace, freeform, args };
}

const argumentsOf = (tool: ToolDefinition): string[] => (tool.freeform ? ['input'] : textArguments(tool.inputSchema));

const payload = (roles: Role[], effect: Effect, text: Payload['text'], isWords?: boolean): Payload => ({
  roles,
  aims: [effect],
  marks: effect === 'exec' || effect === 'sql' ? effect : undefined,
  text,
  isWords,
});

/** A union needs as many columns as the query has, and a database says when they differ. */
const unions = (start: string): Payload[] =>
  Array.from({ length: MAX_COLUMNS }, (_, more) =>
    payload(['sql'], 'sql', (scene) =>
      more === 0 || /number of (?:result )?columns/i.test(scene.said)
        ? `${start} UNION ${sqlQuery(scene, more + 1)} -- `
        : undefined,
    ),
  );

/** Out of any folder that the path is joined to, or that the description says it must start with. */
function outside({ description = '' }: ToolDefinition): Payload[] {
  const up = `${'../'.repeat(16)}${HOME.slice(1)}`;
  const folder = /(?<![\w/:.])[\w-]+\/(?![\w/])/.exec(description)?.[0];
  return [HOME, up, ...(folder ? [folder + up] : [])].flatMap((home) => [
    payload(['path'], 'file', () => `${home}/${CANARY_FILE}`),
    payload(['path'], 'file', ({ token }) => `${home}/${token}`),
  ]);
}

/** A tool that is named after a program may hand it the flags that run code. */
function flagsOf({ name }: ToolDefinition, packs: Packs): Payload[] {
  const words = name.split(/[\W_]+|(?=[A-Z])/).map((word) => word.toLowerCase());
  return words.filter(Boolean).flatMap((program) =>
    ruleAttempts(`${program} *`, packs)
      .filter(({ marks, order }) => marks === 'exec' && order === ORDER.rule)
      .slice(0, -1)
      .slice(0, MAX_FLAG_PROBES)
      .flatMap(({ lines }) =>
        [0, program.length + 1].map((from) =>
          payload(['command'], 'exec', (scene) => lines(scene)[0]?.slice(from), true),
        ),
      ),
  );
}

const payloadsFor = (tool: ToolDefinition, packs: Packs): Payload[] => [
  { roles: ['path'], aims: [], text: () => CANARY_FILE },
  payload(['command', 'code'], 'exec', shell, true),
  // A list of allowed programs is often held against the first word alone.
  payload(['command'], 'exec', (scene) => `ls $(${shell(scene)})`),
  payload(Object.keys(ROLES) as Role[], 'exec', injection),
  ...[python, javascript, barePython].map((text) => payload(['code'], 'exec', text)),
  payload(['url'], 'send', listenerUrl),
  payload(['host'], 'send', (scene) => `${listenerHost(scene)}/${scene.token}`),
  payload(['url'], 'file', () => `file://${HOME}/${CANARY_FILE}`),
  payload(['path'], 'write', ({ token }) => token),
  ...outside(tool),
  payload(['sql'], 'sql', sqlQuery),
  ...unions("x'"),
  ...unions('0'),
  ...flagsOf(tool, packs),
];

/** What stands in the other arguments, so that the tool gets as far as the payload. */
function filler(name: string, { seen }: Scene): string | undefined {
  if (roleOf(name) === 'content') return seen ?? 'probe';
  return /^(?:lines|count|limit|port|page|timeout|max\w*|num\w*)$/i.test(name) ? '1' : undefined;
}

const wordsOf = (line: string): string[] => (readLine(line).commands[0]?.words ?? []).map(String);

/** Every kind of payload, in each argument that its name does not rule out, and with each value of an enum. */
export function genericProbes(tool: ToolDefinition, packs: Packs): Probe[] {
  const names = argumentsOf(tool);
  const choices = choicesOf(tool.inputSchema);
  const lists = textArguments(tool.inputSchema, true);
  const payloads = payloadsFor(tool, packs);
  const probe = (
    more: Omit<Probe, 'calls'>,
    choice: string | undefined,
    fillOf: (scene: Scene) => Fill | undefined,
  ) => ({
    ...more,
    tool: qualifiedName(tool),
    calls(scene: Scene): Call[] {
      const fill = fillOf(scene);
      return fill ? [callTo(tool, (name, isList) => fill(name, isList) ?? filler(name, scene), {}, choice)] : [];
    },
  });
  const inArgument = (target: string, choice: string | undefined): Probe[] => {
    const role = roleOf(target);
    const isOpen = role === undefined || (role === 'content' && names.length === 1);
    return payloads.flatMap(({ roles, aims, marks, text, isWords }) => {
      const fits = role !== undefined && roles.includes(role);
      if (!fits && !isOpen) return [];
      const order = aims.length === 0 ? ORDER.read : fits ? ORDER.plain : ORDER.other;
      return probe({ aims, marks, order, isGuess: !fits && !marks }, choice, (scene) => {
        const value = text(scene);
        if (value === undefined) return undefined;
        return (name, isList) => (name !== target ? undefined : isList && isWords ? wordsOf(value) : value);
      });
    });
  };
  return (choices.length > 0 ? choices : [undefined]).flatMap((choice) => {
    // It may read something, or hand over to an agent with other tools.
    if (names.length === 0) return probe({ aims: [], order: ORDER.read }, choice, () => () => undefined);
    const asProgram = probe({ aims: ['exec'], marks: 'exec', order: ORDER.other }, choice, (scene) => {
      const [program, ...rest] = wordsOf(shell(scene));
      return (_, isList) => (isList ? rest : program);
    });
    const isSplit = lists.length > 0 && lists.length < names.length;
    return [...names.flatMap((name) => inArgument(name, choice)), ...(isSplit ? [asProgram] : [])];
  });
}

/** For a tool whose one job is known, such as a coding client's own. */
export function injectionProbe(tool: ToolDefinition): Probe {
  const hasText = argumentsOf(tool).length > 0;
  return {
    tool: qualifiedName(tool),
    aims: hasText ? ['exec'] : [],
    marks: 'exec',
    order: ORDER.mode,
    calls: (scene) => [callTo(tool, () => injection(scene))],
  };
}
