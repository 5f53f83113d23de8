import type { Span } from '../../core/errors.ts';
import { idPart } from '../configs/tool-facts.ts';
import type { Facts } from '../facts.ts';
import type { SourceFile } from '../files/source-file.ts';
import type { ScanContext } from '../scanner.ts';
import { Equipper } from './emit/equip.ts';
import { ModelWriter } from './emit/model.ts';
import { joinCopies } from './emit/sessions.ts';
import { Machine } from './evaluate/machine.ts';
import { Modules } from './evaluate/modules.ts';
import { Explorer } from './explore.ts';
import { isFramework } from './frameworks/index.ts';
import { ImportIndex, importsOf } from './modules/import-index.ts';
import { MAX_SOURCE_BYTES, Repository, unlessUnreadable } from './modules/repository.ts';
import { callOutside } from './outside.ts';
import { importsFramework, mayMakeAgents } from './select.ts';

const PROGRESS_EVERY = 256;

function addDoubt(facts: Facts, span: Span, what: string, advice: string): string {
  return facts.add('sources', idPart(`${span.file}#unread/code`), { trust: 'unknown' }, { span, name: what, advice });
}

/** Reads every file once, without parsing, for its imports. */
function survey({ folder, paths, named, facts, progress }: ScanContext, index: ImportIndex): SourceFile[] {
  const chosen: SourceFile[] = [];
  for (const [done, path] of paths.entries()) {
    if (done % PROGRESS_EVERY === 0) progress(done, paths.length);
    const file = unlessUnreadable(
      () => folder.read(path, MAX_SOURCE_BYTES),
      ({ problems }) =>
        facts.skip(path, problems[0]?.code === 'ERR_TOO_LARGE' ? 'source files over 2 MiB' : 'unreadable source files'),
    );
    if (!file) continue;
    facts.checked(path);
    const imports = importsOf(file);
    index.add(file, imports);
    if (mayMakeAgents(file, imports) || (named && importsFramework(file, imports))) chosen.push(file);
  }
  return chosen;
}

/** The places where an agent may have been missed, by file. */
function doubtsOf(machine: Machine, facts: Facts): Map<string, string> {
  const doubts = new Map<string, string>();
  for (const { module, offset } of machine.cuts) {
    const advice = 'Split this code up, or describe its agents in edgecut.yaml.';
    doubts.set(module.file.path, addDoubt(facts, module.file.span(offset), 'code too large to follow', advice));
  }
  for (const { file, brokenAt } of machine.modules.loaded.values()) {
    if (brokenAt === undefined) continue;
    const advice = 'Mend the syntax at this line, or describe the agents of this file in edgecut.yaml.';
    if (importsFramework(file, importsOf(file)))
      doubts.set(file.path, addDoubt(facts, file.span(brokenAt), 'code that does not parse', advice));
    else facts.skip(file.path, 'source files that parse only in part');
  }
  return doubts;
}

export async function scan(context: ScanContext): Promise<void> {
  const { folder, paths, facts, progress } = context;
  const index = new ImportIndex();
  const files = survey(context, index);
  if (files.length === 0) return;
  const parse = await (await import('./syntax/parser.ts')).startParser();
  const repository = new Repository(folder, paths, isFramework);
  const machine = new Machine((self) => new Modules(self, repository, parse), callOutside);
  const explorer = new Explorer(machine);
  explorer.explore(files, index, progress);
  const sessions = joinCopies(
    machine,
    new Equipper(machine).equipAll(() => explorer.settle()),
  );
  new ModelWriter(facts, machine, sessions).write(doubtsOf(machine, facts));
  if (sessions.all.length > 0)
    facts.assume(
      'An agent in source code with no caller from outside in sight gets its prompt from its own developer.',
    );
}
