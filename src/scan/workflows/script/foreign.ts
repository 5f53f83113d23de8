import { AGENT_NAME, isModelKey, mentionsModelApi } from '../agents/hints.ts';
import { eventMark, hasThread } from '../events/payload.ts';
import type { Grant } from '../model/call.ts';
import { publishes, runsAsCode } from '../model/outlets.ts';
import { fetchedText } from '../model/prompt.ts';
import { startModel } from '../model/start.ts';
import { OUTPUT_PATH } from '../run/contexts.ts';
import type { Command } from '../shell/command.ts';
import { isPointer, isSecret, isText, type Mark, union } from '../values/marks.ts';
import { marksOf, unknown, withoutSecrets } from '../values/value.ts';

const FILE_NAME = /["'`]([\w./-]+\.(?:md|txt|json|ya?ml|patch|diff|log|sh|py|js|html))["'`]/g;
const WRITTEN_FILE =
  /open\(\s*["']([\w./-]+)["']\s*,\s*["'][wa]|["']([\w./-]+)["']\s*\)\.write_text|(?:write|append)File(?:Sync)?\(\s*["'`]([\w./-]+)/g;
const READS_THREADS =
  /\/(?:issues|pulls)\b|get_(?:issue|pull)s?\(|\.(?:issues|pulls)\.(?:get|list)|["'](?:issue|pr)["'],\s*["'](?:view|list|diff)|gh (?:issue|pr) (?:view|list|diff)/;
const EVALUATES =
  /(?<![\w.])(?:eval|exec|execSync|os\.system|os\.popen)\((?!\s*["'])|\bsubprocess\.\w+\((?!\s*["'[])[^\n]*shell\s*=\s*True|\.execSync\((?!\s*["'])/;
const HAS_TOOLS =
  /\btools\s*[=:]|tool_calls|tool_use|claude[_-](?:agent|code)[_-]sdk|\bAgent\(|openhands|function_call/;

/** What a program is given, as far as its source shows which variables and files it reads. */
function givenTo(command: Command, source: string | undefined): readonly Mark[] {
  const { step, place, args } = command;
  const variables = [...command.env()].filter(([name]) => source?.includes(name) ?? true).map(([, value]) => value);
  const names = [
    ...args
      .operands()
      .slice(1)
      .map(({ text }) => text),
    ...Array.from(source?.matchAll(FILE_NAME) ?? [], ([, name = '']) => name),
  ];
  const named = names
    .filter((name) => /[./]/.test(name) && !/\s/.test(name))
    .slice(0, 50)
    .map((name) => step.job.files.code(command.path(name)));
  const marks = withoutSecrets(marksOf([...args.words, command.input, ...variables, ...named]));
  if (source?.includes('GITHUB_EVENT_PATH') && hasThread(step.scenario))
    return union(marks, [{ ...eventMark(step.scenario), place }]);
  const fetches = source === undefined ? marks.some(isPointer) : READS_THREADS.test(source);
  return fetches ? union(marks, [fetchedText(step, 'the text that a script fetches', place)]) : marks;
}

/**
 * A program in a language that is not interpreted here, such as Python. Its source, when there is one, is searched for a
 * call to a model and for what it reads and writes.
 */
export function runForeignCode(
  command: Command,
  source: string | undefined,
  isInline: boolean,
  pasted: readonly Mark[] = [],
): undefined {
  const { step, place } = command;
  const { files, run } = step.job;
  let marks = union(givenTo(command, source), withoutSecrets(pasted));
  // A script that imports a model's library and holds no credential is testing it, not calling it.
  const canSignIn = (): boolean =>
    isInline ||
    [...command.env()].some(([name, value]) => /KEY|TOKEN|_URL|HOST/.test(name) || value.marks.some(isSecret));
  if (source !== undefined && mentionsModelApi(source) && canSignIn()) {
    const isOpaque = HAS_TOOLS.test(source) || (!isInline && EVALUATES.test(source));
    const grants: Grant[] = isOpaque ? [{ name: "the script's tools", abilities: ['unknown'] }] : [];
    const prompt = [
      unknown(union(marks, /git.{1,6}diff/.test(source) ? withoutSecrets(files.marksAt(command.path('.'))) : [])),
    ];
    marks = startModel(step, { agent: 'model', place, site: command.source, prompt, grants }).marks;
    publishes(step, marks, place);
  } else if (
    source === undefined &&
    [...command.env()].some(([name, value]) => isModelKey(name) && value.marks.some(isSecret))
  ) {
    const name = command.args.operands()[0]?.text ?? '';
    const isHandedText = [...command.env().values(), ...command.args.words].some((value) => value.marks.some(isText));
    if (isHandedText && !/test|lint|build/.test(name)) {
      const grants: Grant[] = [{ name: 'a program that is not here', abilities: ['unknown'] }];
      marks = startModel(step, { agent: 'model', place, site: command.source, prompt: [unknown(marks)], grants }).marks;
    } else if (marks.length > 0 || AGENT_NAME.test(command.source)) {
      run.repository.facts.assume(
        `The program at ${place.document.file.path}:${place.span().line} calls no model. It has a model's key, but could not be read.`,
      );
    }
  }
  if (isInline && source !== undefined && EVALUATES.test(source))
    runsAsCode(step, marks, place, `the inline \`${command.program}\` program`);
  const result = unknown(marks);
  command.print(result);
  if (source === undefined || /GITHUB_OUTPUT|setOutput/.test(source)) command.write(OUTPUT_PATH, result);
  for (const match of source?.matchAll(WRITTEN_FILE) ?? [])
    command.write(match[1] ?? match[2] ?? match[3] ?? '', result);
  if (!isInline) files.spilled = union(files.spilled, marks);
}
