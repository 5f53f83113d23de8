import { Repository } from '../../code/modules/repository.ts';
import { isInert, type Slice } from '../../code/modules/slice.ts';
import { isMinified, Sources } from '../../code/modules/sources.ts';
import { Program } from '../../code/program.ts';
import { startParser } from '../../code/syntax/parser.ts';
import { collectOften, inlineSparingly, optimiseSparingly } from '../../files/compiler.ts';
import type { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import { Equipper } from './emit/equip.ts';
import { joinCopies, type Sessions } from './emit/sessions.ts';
import { Machine } from './evaluate/machine.ts';
import { Modules } from './evaluate/modules.ts';
import { Explorer } from './explore.ts';
import { isFramework } from './frameworks/index.ts';
import { notableFunctions } from './notable.ts';
import { callOutside } from './outside.ts';
import type { Input, Survey } from './survey.ts';

const SMALL_LENGTH = 200_000;
const LARGE_LENGTH = 8_000_000;

export interface Reading {
  program: Program;
  slice: Slice;
  machine: Machine;
  sessions: Sessions;
}

/** Builds the call graph, then takes the inventory: the frameworks' agents, with their tools and hand-offs. */
export async function readProgram(
  { folder, paths, progress }: Input,
  { slice, chosen }: Survey,
  knowledge: CodeKnowledge,
): Promise<Reading> {
  const repository = new Repository(folder, paths, isFramework);
  const files = slice.filesIn(repository);
  const length = files.reduce((sum, { text }) => sum + text.length, 0);
  optimiseSparingly(length < SMALL_LENGTH);
  if (length >= SMALL_LENGTH) inlineSparingly();
  if (length > LARGE_LENGTH) collectOften();
  const parse = await startParser(
    files.filter((file) => !isMinified(file)),
    progress,
  );
  const sources = new Sources(repository, parse);
  sources.include(
    files.map(({ path }) => path),
    (path) => isInert(repository, path),
    progress,
  );
  const program = new Program(sources, knowledge);
  const machine = new Machine(
    (self) => new Modules(self, repository, parse),
    callOutside,
    program.handlers,
    notableFunctions(program, chosen),
  );
  const explorer = new Explorer(machine);
  explorer.explore(chosen, slice.index, progress);
  const equipped = new Equipper(machine).equipAll(() => explorer.settle());
  return { program, slice, machine, sessions: joinCopies(machine, equipped) };
}
