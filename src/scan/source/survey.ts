import { languageOf } from '../../code/languages.ts';
import { importsOf } from '../../code/modules/import-index.ts';
import { sizeLimitOf } from '../../code/modules/repository.ts';
import { type Signs, Slice } from '../../code/modules/slice.ts';
import { codeIn } from '../../code/syntax/embedded.ts';
import { DiskFolder } from '../../files/disk-folder.ts';
import { SourceFile } from '../../files/source-file.ts';
import { shareWork, type Work } from '../../files/threads.ts';
import { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import { Facts, type FactsData } from '../facts.ts';
import type { ScanContext } from '../scanner.ts';
import { frameworksIn, mayMakeAgents } from './select.ts';
import { followIntoSideCode, type Imports } from './used.ts';

export type Input = Pick<ScanContext, 'folder' | 'paths' | 'named' | 'facts' | 'progress'> &
  Partial<Pick<ScanContext, 'packs' | 'isExcluded'>>;

type WorkerSetup = Pick<Input, 'paths' | 'named' | 'packs'> & { folder: string };

const FILES_PER_PIECE = 128;
const FILES_PER_THREAD = 4096;
/** How much of a file that was refused is searched for signs of an LLM. */
const HEAD_LENGTH = 65_536;

export interface Survey {
  slice: Slice;
  /** The files that may make a framework's agents. */
  chosen: SourceFile[];
}

interface Piece {
  facts: FactsData;
  signs: Signs;
  imports: Imports[];
  chosen: string[];
}

/** Gives each piece as JSON, since a name that is cut from a file's text would keep all of that text in memory. */
function surveyor(
  { folder, paths, named }: Pick<Input, 'folder' | 'paths' | 'named'>,
  knowledge: CodeKnowledge,
): Work<string> {
  const slice = new Slice(knowledge);
  const usesLlm = (path: string, text: string): boolean => {
    const head = new SourceFile(path, text.slice(0, HEAD_LENGTH));
    const imports = importsOf(head);
    return frameworksIn(head, imports).length > 0 || slice.importsLlm(head, languageOf(head) ?? 'script', imports);
  };
  return (index) => {
    const facts = new Facts();
    const found: Pick<Piece, 'imports' | 'chosen'> = { imports: [], chosen: [] };
    for (const path of paths.slice(index * FILES_PER_PIECE, (index + 1) * FILES_PER_PIECE)) {
      const read = facts.peek(folder, path, (text) => usesLlm(path, text), sizeLimitOf(path));
      const file = read && codeIn(read);
      if (!file || (file !== read && !file.text)) continue;
      const language = languageOf(file) ?? 'script';
      const imports = importsOf(file);
      const frameworks = frameworksIn(file, imports);
      found.imports.push([path, language, imports]);
      slice.add(file, language, imports, frameworks.length > 0);
      if (mayMakeAgents(file, frameworks) || (named && frameworks.length > 0)) found.chosen.push(path);
    }
    return JSON.stringify({ ...found, facts: facts.data(), signs: slice.takeSigns() } satisfies Piece);
  };
}

export const startInWorker = ({ folder, packs, ...setup }: WorkerSetup): Work<string> =>
  surveyor({ ...setup, folder: new DiskFolder(folder) }, new CodeKnowledge(packs));

/** Adds the input's files to `found`, and gives their imports. */
async function addFiles(found: Survey, input: Input, knowledge: CodeKnowledge): Promise<Imports[]> {
  const { folder, paths, named, packs, facts, progress } = input;
  const pieces = await shareWork({
    task: 'survey',
    setup: folder.location === undefined ? undefined : { folder: folder.location, paths, named, packs },
    count: Math.ceil(paths.length / FILES_PER_PIECE),
    piecesPerThread: FILES_PER_THREAD / FILES_PER_PIECE,
    start: async () => surveyor(input, knowledge),
    progress: (done) => progress(Math.min(done * FILES_PER_PIECE, paths.length), paths.length),
  });
  return pieces.flatMap((json) => {
    const piece: Piece = JSON.parse(json);
    facts.merge(piece.facts);
    found.slice.addSigns(piece.signs);
    for (const [path, language, imports] of piece.imports) {
      facts.checked(path);
      found.slice.index.add(path, language, imports);
    }
    for (const path of piece.chosen) {
      const file = facts.attempt(() => folder.read(path, sizeLimitOf(path)));
      if (file) found.chosen.push(codeIn(file));
    }
    return piece.imports;
  });
}

/** Reads every file once, without parsing, for its imports. */
export async function survey(input: Input, knowledge: CodeKnowledge): Promise<Survey> {
  const found: Survey = { slice: new Slice(knowledge), chosen: [] };
  const paths = followIntoSideCode(input, await addFiles(found, input, knowledge));
  if (paths.length > 0) await addFiles(found, { ...input, paths, progress: () => {} }, knowledge);
  return found;
}
