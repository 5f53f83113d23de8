import { Library } from '../../../code/calls/pointees.ts';
import { type Fn, type Value as Node, nameOf } from '../../../code/flow/graph.ts';
import type { Program } from '../../../code/program.ts';
import { remembered } from '../../../core/collections.ts';
import { PASTED } from './script.ts';

/** A callee or a field as it is written, with a module's name for its import: `fs.promises.readFile`. */
export function written(node: Node, depth = 8): string {
  if (node.op === 'import') return node.text ?? String(node.payload).replace('node:', '');
  if (depth === 0 || node.op === 'constant') return '';
  if (node.op === 'call') return node.text ?? `${written(node.first, depth - 1)}()`;
  return node.op === 'load' || node.op === 'method'
    ? `${written(node.first, depth - 1)}.${node.text ?? ''}`
    : (node.text ?? '');
}

/** The calls by which data enters or leaves a step, by how they are written. */
const ROLES = {
  core: /(?:^|\.)(?:set(?:Output|Failed)|exportVariable)$/,
  exit: /^(?:(?:process\.|sys\.|Deno\.)?exit|SystemExit)$/,
  variable: /(?:^|\.)(?:getenv|(?:environ|env)\.get|getInput)$/,
  arguments: /(?:^|\.)(?:parse_(?:known_)?args|parseArgs|minimist|yargs|stdin\.read\w*)$/,
  octokit:
    /(?:^|\.)(?:(?:github|octokit)\.(?:rest|paginate|request|graphql|issues|pulls|repos|orgs|teams|git)|rest\.\w+)(?:\.|$)|\.(?:issues|pulls|repos|orgs|teams|git)\.(?:get|list|create|update|check|compare|upload)(?:[A-Z]\w*)?$|\.(?:get_(?:issues?|pulls?|\w*comments?|collaborator_permission)|has_in_(?:collaborators|members)|search_issues|(?:create|update)_file|create_git_(?:blob|tree)|create_\w*(?:comment|review))$/,
  git: /(?:^|\.)(?:git|index|origin|simpleGit\(\)|remote\(\))\.(?:add|commit|push|apply)$/,
  exec: /^\.?exec\.(?:exec|getExecOutput)$/,
  open: /^(?:(?:io|codecs)\.)?open$|\.open$|createWriteStream$|NamedTemporaryFile$|fdopen$/,
  read: /(?:^|\.)(?:read(?:Text)?File(?:Sync)?|read_text|read_bytes)$/,
  write:
    /(?:^|\.)(?:(?:write|append|output)(?:(?:Text)?File|Json)(?:Sync)?|write(?:_text|_bytes|lines)?|(?:safe_)?dump)$/,
  move: /^(?:(?:os|shutil)\.(?:replace|rename|move|copy\w*)|.*(?:rename|copyFile)(?:Sync)?)$/,
  print: /^(?:print|console\.\w+|\.?core\.(?:info|notice|warning|error|debug|summary\..*))$/,
};

export type Role = keyof typeof ROLES | 'llm' | 'process' | 'request' | 'template';

/** Calls that are known by the package of their object, whatever that object is named. */
const BY_PACKAGE: [Role, library: RegExp, name: RegExp][] = [
  ['git', /^(?:simple-git|git)$/, /^(?:add|commit|push|apply)$/],
  ['octokit', /octokit|^@actions\/github$/, /^(?:request|graphql|paginate)$/],
];

const roles = new WeakMap<Node, Role | undefined>();

function findRole({ graph, llmCalls, unreadAgents, sinks, constants }: Program, call: Node): Role | undefined {
  if (llmCalls.has(call) || unreadAgents.includes(call)) return 'llm';
  if (graph.isOwn(call)) return undefined;
  const name = written(call.first);
  const role = (Object.keys(ROLES) as (keyof typeof ROLES)[]).find((key) => ROLES[key].test(name));
  if (role) return role;
  if (call.form === 'tagged' && /(?:^|\.)\$$/.test(name)) return 'template';
  const [known] =
    BY_PACKAGE.find(
      ([, library, method]) =>
        method.test(nameOf(call.first)) &&
        graph.pointsTo.of(call.first).some((each) => each instanceof Library && library.test(each.library)),
    ) ?? [];
  if (known) return known;
  // A name such as `load` is too little to go by, and the text that the call is given must not end there.
  const uses = sinks.at(call).flatMap(({ use, row }) => (row.fallback ? [] : use));
  if (uses.includes('shell') || uses.includes('program')) return 'process';
  // `urlopen` only sends what `Request` has been given.
  const url = call.inputs[1];
  if (name.endsWith('urlopen') && url?.op === 'call' && written(url.first).endsWith('Request')) return undefined;
  if (name.endsWith('Request') && call.uses.some((use) => llmCalls.has(use))) return undefined;
  const isAddressed =
    /(?:^|\.)(?:get|post|put|patch|fetch|Request)$/.test(name) &&
    constants.of(url).some((text) => /^https?:|\/(?:repos|issues|pulls|chat|v1)\/|:generateContent/.test(text));
  return uses.includes('fetch') || isAddressed ? 'request' : undefined;
}

export const roleOf = (program: Program, call: Node): Role | undefined =>
  remembered(roles, call, () => findRole(program, call));

const callbacks = new WeakMap<Program, Map<Fn, Node>>();

/** The library call that is given the function of a parameter, where nothing else is seen to call that. */
export function callerOf(program: Program, { op, fn }: Node): Node | undefined {
  const { graph, calls } = program;
  if (op !== 'parameter' || graph.callers(fn).length > 0) return undefined;
  const given = (call: Node): [Fn, Node][] =>
    call.inputs.slice(1).flatMap((input) => graph.functionsIn(input).map((each): [Fn, Node] => [each, call]));
  return remembered(callbacks, program, () => new Map(calls.flatMap(given))).get(fn);
}

export const addsGraphNode = (call: Node): boolean => /^add_?[nN]ode$/.test(nameOf(call.first));

/** Whether a node brings in something of the step: a variable, an argument, a file, the event, or a call's answer. */
export function isInput(program: Program, node: Node): boolean {
  if (node.op === 'call')
    return /^(?:llm|process|exec|template|request|octokit|variable|arguments|open|read)$/.test(
      roleOf(program, node) ?? '',
    );
  const caller = callerOf(program, node);
  if (caller) return addsGraphNode(caller) || /^(?:llm|request)$/.test(roleOf(program, caller) ?? '');
  if (node.op !== 'load') return (node.op === 'constant' || node.op === 'global') && PASTED.test(node.text ?? '');
  const name = written(node);
  if (/(?:^|\.)context\./.test(name)) return node.uses.some(({ op }) => op !== 'load');
  return /(?:^|\.)(?:(?:env|environ)\.\w*|argv|stdin)$/.test(name);
}
