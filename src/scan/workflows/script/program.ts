import type { LanguageName } from '../../../code/languages.ts';
import { memoised } from '../../../core/collections.ts';
import { foldersAround, hasSign, startsLlm } from '../agents/signs.ts';
import { eventTaint, hasThread } from '../events/payload.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import { OUTPUT_PATH } from '../runner/contexts.ts';
import { WORKSPACE } from '../runner/files.ts';
import { callLlm, holdsLlmKey } from '../runner/llm.ts';
import { publishes } from '../runner/outlets.ts';
import { fetchedText } from '../runner/prompt.ts';
import { environmentVariable, SETS_OUTPUTS } from '../runner/script-run.ts';
import { AGENT_NAME, mentionsLlmApi } from '../syntax/hints.ts';
import type { Taint } from '../values/taint.ts';
import { isPointer, isReply, isSecret, isText, union } from '../values/taint.ts';
import type { Truth } from '../values/value.ts';
import { EMPTY, HOLE, taintsOf, unknown, withoutSecrets } from '../values/value.ts';
import { follow } from './engine.ts';
import { FETCHES_TEXT } from './script.ts';

const FILE_NAME = /["'`]([\w./-]+\.(?:md|txt|json|ya?ml|patch|diff|log|sh|py|js|html))["'`]/g;
const READS_THREADS =
  /\/(?:issues|pulls)\b|["'](?:issue|pr)["'],\s*["'](?:view|list|diff)|gh (?:issue|pr) (?:view|list|diff)/;
const READS_EVENT = /GITHUB_EVENT_PATH|\bcontext\.payload\b/;
const BUNDLE = /__(?:webpack|nccwpck)_require__|__commonJS\(|^.{3000}.*\bfunction\b/m;
const SEARCH_PATH = /\bsys\.path\.(?:insert\(\d, *|append\()["']([\w./-]+)["']\)/;
const GATE = /permission|membership|collaborator|association|\blogin\b|\bactor\b/i;

const traitsOf = memoised((text) => ({
  fileNames: Array.from(text.matchAll(FILE_NAME), ([, name = '']) => name),
  fetches: READS_THREADS.test(text) || FETCHES_TEXT.test(text),
  isBundle: BUNDLE.test(text),
  mayBeGate: GATE.test(text),
  writes: /write|dump/i.test(text),
}));

/** A program that a command starts. Its text is undefined when it is not here. */
export interface Started {
  text?: string;
  /** Undefined for a language that the taint engine does not read. */
  language?: LanguageName;
  /** Its path on the runner, unless it is written in the command. */
  path?: string;
  /** Where its imports start, if not in the command's folder. */
  folder?: string;
  /** What has been pasted into its text, at each hole. */
  pasted?: readonly Taint[];
}

/** What a program is given, as far as its text shows which variables and files it reads. */
function givenTo({ step, place, args, env, input, path }: Command, { text, pasted = [] }: Started): readonly Taint[] {
  const variables = [...env()].filter(([name]) => text?.includes(name) ?? true).map(([, value]) => value);
  const names = [...args.operands().map((word) => word.text), ...traitsOf(text ?? '').fileNames];
  const named = names.filter((name) => /[./]/.test(name) && !/\s/.test(name)).slice(0, 50);
  const taints = withoutSecrets(
    union(
      pasted,
      taintsOf([...args.words, input, ...variables, ...named.map((name) => step.job.files.code(path(name)))]),
    ),
  );
  if (text && READS_EVENT.test(text) && hasThread(step.scenario))
    return union(taints, [{ ...eventTaint(step.scenario), place }]);
  const fetches = text === undefined ? taints.some(isPointer) : traitsOf(text).fetches;
  return fetches ? union(taints, [fetchedText(step, 'the text that a script fetches', place)]) : taints;
}

/** A test or a build that has an LLM's key is seldom an agent. */
export const isCheck = ({ args, run }: Command): boolean =>
  run.checks > 0 || /test|lint|build/.test(args.operands().find(({ text }) => text !== 'run')?.text ?? '');

/** A program that is not followed may print, give out and leave on the disk whatever it is given. */
function runUnread(command: Command, started: Started, given: readonly Taint[], mayCallLlm: boolean): void {
  const { step, place, source } = command;
  const { files, run } = step.job;
  const { text, path } = started;
  let taints = given;
  const hasKey = holdsLlmKey(command.env());
  // A script that is not here can open the event's file by itself.
  const opensEvent = text === undefined && !!path && step.scenario.by === 'outsider' && !given.some(isText);
  const read = opensEvent ? union(given, [{ ...eventTaint(step.scenario), place }]) : given;
  const isHandedText = read.some(isText) && !isCheck(command);
  if (text === undefined ? hasKey && isHandedText : mayCallLlm) {
    const grants: Grant[] = [
      { name: text === undefined ? 'a program that is not here' : "the script's tools", acts: [], isUnknown: true },
    ];
    taints = callLlm(step, {
      agent: 'model',
      place,
      site: 'unread',
      prompt: [unknown(read)],
      grants,
      isUnseen: true,
    }).taints;
    publishes(step, taints, place);
  } else if (text === undefined && hasKey && (given.length > 0 || AGENT_NAME.test(source))) {
    run.repository.facts.assume(
      `The program at ${place.document.file.path}:${place.span().line} calls no LLM. It has an LLM's key, but could not be read.`,
    );
  }
  command.print(unknown(taints));
  if (text === undefined || SETS_OUTPUTS.test(text)) command.write(OUTPUT_PATH, unknown(taints));
  if (text === undefined || path || traitsOf(text).writes) files.spilled = union(files.spilled, taints);
}

const running = new WeakMap<Command['run'], Set<string>>();

/** Gives whether the program succeeds. */
export function runProgramText(command: Command, started: Started): Truth {
  const given = givenTo(command, started);
  const open = running.get(command.run) ?? new Set();
  running.set(command.run, open);
  // A build script seems to start itself through `pnpm run --recursive`. Given the same again, it does nothing new.
  const key = JSON.stringify([started.path ?? started.text, command.args.text, given.map((taint) => taint.key)]);
  if (open.has(key)) {
    runUnread(command, started, given, false);
    return undefined;
  }
  open.add(key);
  try {
    return runGiven(command, started, given);
  } finally {
    open.delete(key);
  }
}

function runGiven(command: Command, started: Started, given: readonly Taint[]): Truth {
  const { step, place, source, args, input, run } = command;
  const { files } = step.job;
  const { text, language, path, pasted = [] } = started;
  if (text === undefined) {
    runUnread(command, started, given, false);
    return undefined;
  }
  const file = path === undefined || files.written.has(path) ? undefined : files.origin(path);
  const start = started.folder ?? SEARCH_PATH.exec(text)?.[1] ?? '.';
  const folder = files.inRepository(`${command.path(start)}/.`)?.replace(/\/?\.$/, '') ?? '';
  const near = file ? foldersAround(file.path) : ['.', folder];
  // A script that imports an LLM's library and holds no credential is testing it, not calling it.
  const canSignIn =
    !file ||
    [...command.env()].some(([name, value]) => /KEY|TOKEN|_URL|HOST/.test(name) || value.taints.some(isSecret)) ||
    /localhost|ollama|cookie/i.test(text) ||
    files.taintsAt(WORKSPACE).some((taint) => isSecret(taint) && !taint.isJobToken);
  const mayCallLlm =
    canSignIn &&
    (holdsLlmKey(command.env()) ||
      hasSign(text, step.packs) ||
      startsLlm(file?.repository ?? step.job.run.repository, text, near));
  const { isBundle, mayBeGate, writes } = traitsOf(text);
  const seesReply = [given, files.spilled, files.taintsAt('')].some((taints) => taints.some(isReply));
  if (
    !language ||
    isBundle ||
    !(mayCallLlm || seesReply || (step.scenario.by === 'outsider' && mayBeGate) || (given.length > 0 && writes))
  ) {
    runUnread(command, started, given, mayCallLlm && mentionsLlmApi(text, step.packs));
    return undefined;
  }
  const { fails, isBroken, hasLlm, texts } = follow({
    ...command,
    site: source,
    language,
    text: text.replaceAll(HOLE, '_pasted0_'),
    file,
    folder,
    pasted: [unknown(pasted)],
    given,
    args: args.words,
    input: path === undefined && input.text === text ? EMPTY : input,
    variable: (name) => command.env().get(name) ?? environmentVariable(step, name),
    run,
    place,
  });
  const keys = [...command.env()].flatMap((entry) => (holdsLlmKey(new Map([entry])) ? [entry[0]] : []));
  // A library may read the key by itself, so one that is set for this very step counts too.
  const isUsed = (name: string): boolean =>
    (step.ownVariables.has(name) && !isCheck(command)) || texts.some((each) => each.includes(name));
  const usesKey = given.some(isText) && keys.some(isUsed);
  const isMissed =
    !hasLlm &&
    !fails &&
    run.checks === 0 &&
    canSignIn &&
    (usesKey || (isBroken && given.some(isText) ? texts : [text]).some((each) => mentionsLlmApi(each, step.packs))) &&
    (isBroken || !step.job.run.calls.some((call) => call.step === step));
  if (isBroken || isMissed) runUnread(command, started, given, isMissed);
  return fails ? false : undefined;
}
