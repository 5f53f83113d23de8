import { type LanguageName, languageOf } from '../../../code/languages.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { namesService } from '../../../knowledge/hosts/llm.ts';
import { readArgv } from '../../../knowledge/shell/index.ts';
import type { Interpreter } from '../../../knowledge/shell/launchers.ts';
import { agentCommands } from '../../../knowledge/workflows/index.ts';
import { runKnownCommand } from '../agents/commands.ts';
import { AGENTS } from '../agents/index.ts';
import { runUnseenCommand } from '../agents/unseen.ts';
import { isAboutStranger } from '../events/stranger.ts';
import { FETCH } from '../runner/acts.ts';
import { Arguments } from '../runner/arguments.ts';
import type { Command } from '../runner/command.ts';
import { callLlm, holdsLlmKey } from '../runner/llm.ts';
import { proposes, publishes, pushes, runsAsCode } from '../runner/outlets.ts';
import { isCheck, runProgramText } from '../script/program.ts';
import { callsLlmApi } from '../syntax/hints.ts';
import type { Taint } from '../values/taint.ts';
import { isPointer, isReply } from '../values/taint.ts';
import {
  EMPTY,
  HOLE,
  literal,
  mapText,
  type Truth,
  taintsOf,
  UNKNOWN,
  unknown,
  type Value,
  withoutSecrets,
} from '../values/value.ts';
import { callApi, gh, git, sentBy } from './github.ts';
import { asWord, interpreterIn } from './launchers.ts';
import { entryPoint, makeRecipe, packageScript, sourceOf } from './project-scripts.ts';
import { TEXT_TOOLS } from './text-tools.ts';

const LANGUAGES: Record<string, LanguageName | undefined> = { python: 'python', javascript: 'script' };
const NOT_THE_BODY = [
  '-H',
  '--header',
  '-u',
  '--user',
  '-o',
  '--output',
  '-w',
  '--write-out',
  '-X',
  '--request',
  '--oauth2-bearer',
];
const BODY = ['-d', '--data', '--data-raw', '--data-binary', '--json', '--post-data', '--body-data'];

function request(command: Command): Truth {
  const { args, step, place } = command;
  const target = args.value('-o', '--output', ...(command.program === 'wget' ? ['-O'] : []));
  const print =
    target && target.text !== '-' && target.text !== '/dev/null'
      ? (body: Value) => command.write(target, body)
      : command.print;
  const operands = args.operands([...NOT_THE_BODY, ...BODY]);
  // `-w` prints the status, whatever becomes of the body.
  if (target && args.flag('-w', '--write-out') && !operands.some(isAboutStranger)) command.print(UNKNOWN);
  const url = args.value('--url') ?? operands.find(({ text }) => /\/\w|^http/.test(text)) ?? operands.at(-1) ?? EMPTY;
  const sent = sentBy(command);
  const isAgent = namesService('agent', url.text, step.packs) && !!args.flag(...BODY);
  if (isAgent || callsLlmApi(url.text, sent.map(({ text }) => text).join(' '), step.packs)) {
    const outside = new Set([url, ...args.values(NOT_THE_BODY)]);
    const reply = callLlm(step, {
      agent: 'model',
      place,
      site: command.source,
      prompt: sent.filter((value) => !outside.has(value)),
      grants: isAgent ? [{ name: 'a hosted agent', acts: [FETCH], isUnknown: true }] : [],
    });
    if (isAgent) proposes(step, reply.taints, place);
    print(reply);
    return undefined;
  }
  if (/github\.com\/|\/repos\/|\/orgs\//.test(url.text) || url.taints.some(isPointer))
    return callApi({ ...command, print }, url);
  publishes(step, taintsOf(sent), place);
  print(UNKNOWN);
  return undefined;
}

function runFile(command: Command, named: Value, args: readonly Value[], given?: string): Truth {
  const file = sourceOf(named, command);
  const { step, place } = command;
  const path = command.path(file);
  const name = file.text.slice(file.text.lastIndexOf('/') + 1).replaceAll(HOLE, '…');
  runsAsCode(step, taintsOf([step.job.files.code(path), file]), place, `the script \`${name}\``);
  const content = command.read(file);
  const isKnown = content.text.replaceAll(HOLE, '') !== '';
  const language = given ?? (/\.(?:ba)?sh$/.test(name) || /^#!.*sh\b/.test(content.text) ? 'shell' : undefined);
  if (language === 'shell' && isKnown) {
    const script = { text: content.text.replace(/\uE000+$/, ''), taints: content.taints };
    return command.runScript(script, args, literal(path));
  }
  const text = isKnown ? content.text.replace(/\uE000+$/, '') : undefined;
  const read =
    LANGUAGES[language ?? ''] ?? (text === undefined || language ? undefined : languageOf(new SourceFile(path, text)));
  return runProgramText(command, {
    text,
    language: read,
    path,
    pasted: step.job.files.written.has(path) ? content.taints : [],
  });
}

/** The indexes of `found` count the program's name. */
function interpret(command: Command, { language, inline, script, module }: Interpreter): Truth {
  const { args, step, place, program } = command;
  const at = inline ?? script ?? module;
  const code = at === undefined ? command.input : (args.words[at - 1] ?? EMPTY);
  const rest = at === undefined ? args.operands().filter(({ text }) => text !== '-') : args.words.slice(at);
  if (language === 'shell' && args.words[0]?.text === '-n') return undefined;
  if (script !== undefined) return runFile(command, code, rest, language);
  if (module !== undefined)
    return runProgram(
      { ...command, program: code.text.replace(/^aider.*/, 'aider'), args: new Arguments(rest) },
      code.text,
      true,
    );
  runsAsCode(step, code.taints, place, `the \`${program}\` command`);
  return language === 'shell'
    ? command.runScript(code, rest.slice(inline === undefined ? 0 : 1))
    : runProgramText(command, { text: code.text, language: LANGUAGES[language], pasted: code.taints });
}

/** Hands a reply, or the files that an LLM changed, to whatever the shell reader says that a command does. */
function applyEffects(command: Command, given: readonly Taint[]): void {
  const { args, step, place, program, path } = command;
  const { files } = step.job;
  const words = args.words.map((word) => (word.taints.some(isReply) ? asWord(word) : word.text));
  const { acts, commands } = readArgv([program, ...words], step.packs);
  const name = `\`${commands[0]?.name ?? program}\``;
  for (const { trait, route, target, chosen, contentless } of acts) {
    if (trait === 'exec' && route === 'build' && !args.flag('-g', '--global'))
      runsAsCode(step, files.projectCode(path('.')).taints, place, `the files that ${name} runs`);
    else if (trait === 'exec' && route === 'direct' && chosen)
      runsAsCode(step, taintsOf(args.words), place, `the ${name} command`);
    else if (trait === 'write' && target === 'remote' && route === 'direct')
      pushes(step, files.taintsAt(path('.')), place, `the ${name} step`, 'registry');
    else if (trait === 'files' && route === 'direct' && !contentless && given.length > 0)
      files.append(path(target ?? '.'), unknown(given));
  }
}

/** Any other program may print whatever it is given. */
function runOther(command: Command): Truth {
  const { args, step, program } = command;
  const { files, run } = step.job;
  const named = args.operands().filter(({ text }) => text.length < 200 && /^\S*\w[./]\S+$/.test(text));
  const given = withoutSecrets(
    taintsOf([...args.words, command.input, ...named.map((file) => files.code(command.path(file)))]),
  );
  if (given.length > 0 || run.calls.length > 0 || files.taintsAt('').some(isReply)) applyEffects(command, given);
  const script = packageScript(command);
  const rest = args.words.slice(args.words[0]?.text.startsWith('run') ? 2 : 1).filter(({ text }) => text !== '--');
  const hasKey = holdsLlmKey(command.env());
  const [folder, text] = (hasKey && entryPoint(command)) || [];
  if (text) return runProgramText(command, { text, language: 'python', folder });
  const recipe = hasKey ? makeRecipe(command) : undefined;
  if (script) {
    const more = Number(isCheck(command));
    command.run.checks += more;
    command.runScript(literal(`${script} "$@"`), rest);
    command.run.checks -= more;
  } else if (recipe) command.runScript(literal(recipe), []);
  else if (
    /^(?:npm|pnpm|yarn|bun|make|just|go|cargo|dotnet)$/.test(program) &&
    !/^(?:install|add|i|ci)$/.test(args.words[0]?.text ?? '')
  )
    runProgramText(command, {});
  else {
    const isUnknown = hasKey && readArgv([program], step.packs).unknown.length > 0;
    command.print((isUnknown && runUnseenCommand(command)) || unknown(given));
  }
  return undefined;
}

/** `written` is the command's name with its folder. */
export function runProgram(command: Command, written: string, isModule = false): Truth {
  const { program, step, args } = command;
  const tool = TEXT_TOOLS.get(program);
  if (tool) return tool(command);
  if (program === 'gh' && args.words[0]?.text === 'copilot')
    return runProgram({ ...command, program: 'copilot', args: args.after(1) }, 'copilot');
  if (program === 'gh') return gh(command);
  if (program === 'git') return git(command);
  if (/^(?:curl|wget|https?|Invoke-RestMethod|Invoke-WebRequest)$/.test(program)) return request(command);
  const client = AGENTS.find(({ programs }) => programs?.test(program));
  const known = client ? undefined : agentCommands(step.packs).find(program);
  const reply = known ? runKnownCommand(command, known) : client?.runCommand?.(command);
  if (reply || client) {
    command.print(reply ?? UNKNOWN);
    return undefined;
  }
  const words = [program, ...args.words.map(({ text }) => text)];
  const interpreter =
    program === 'bun' && packageScript(command)
      ? undefined
      : interpreterIn([literal(program), ...args.words], step.packs);
  if (interpreter) return interpret(command, interpreter);
  const inner = /^(?:script|su)$/.test(program) ? words.findIndex((word) => /^-\w*c$/.test(word)) : -1;
  if (inner > 0) return interpret(command, { language: 'shell', inline: inner + 1 });
  const goFile = program === 'go' && words[1] === 'run' ? args.operands()[1] : undefined;
  if (goFile)
    return runFile(
      command,
      mapText(goFile, (name) => (name.endsWith('.go') ? name : `${name}/main.go`)),
      args.words.slice(2),
      'go',
    );
  if (isModule) {
    const base = program.replaceAll('.', '/');
    const own = [base, `${base}/__main__`, `src/${base}`, `src/${base}/__main__`].map((name) => literal(`${name}.py`));
    const file =
      own.find((each) => command.read(each).text !== HOLE) ??
      (program.includes('.') && program !== 'json.tool' ? own[0] : undefined);
    return file ? runFile(command, file, args.words, 'python') : runOther(command);
  }
  const isScript =
    /\.(?:py|[cm]?[jt]s|sh)$/.test(written) ||
    (written.includes('/') && !/^\/(?:usr|bin|opt|home)|(?:gradle|mvn)w$|node_modules/.test(written));
  return isScript ? runFile(command, { text: written, taints: [] }, args.words) : runOther(command);
}
