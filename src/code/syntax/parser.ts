import type { SourceFile } from '../../files/source-file.ts';
import { shareWork } from '../../files/threads.ts';
import { type LanguageName, languageOf } from '../languages.ts';
import type { FlatTree } from './flat-tree.ts';
import { type Code, startGrammars, startParsing } from './grammars.ts';
import type { Node } from './ir.ts';
import { lowerPython } from './python.ts';
import { lowerScript } from './script.ts';
import { treeOf } from './tree.ts';

export interface Program {
  body: Node;
  brokenAt: number | undefined;
}

export type Parse = (file: SourceFile, language?: LanguageName) => Program;

/** About the source that one thread parses while another starts. */
const LENGTH_PER_THREAD = 400_000;

/** Trees are kept for a second reader up to this much source, and beyond it are parsed again. */
const MAX_KEPT_LENGTH = 5_000_000;

const codeOf = (file: SourceFile, language = languageOf(file) ?? 'script'): Code => ({
  path: file.path,
  text: file.text,
  language,
});

/** Files that were parsed one at a time, by path. Each script of a workflow imports them, and then the source scan. */
const recent = new Map<string, Code & { tree: FlatTree }>();
const MAX_RECENT_LENGTH = 2_000_000;
let recentLength = 0;

function recentTree({ path, text, language }: Code): FlatTree | undefined {
  const known = recent.get(path);
  return known?.text === text && known.language === language ? known.tree : undefined;
}

function keepRecent(code: Code, tree: FlatTree): FlatTree {
  recentLength += code.text.length;
  if (recentLength > MAX_RECENT_LENGTH) {
    recent.clear();
    recentLength = 0;
  } else recent.set(code.path, { ...code, tree });
  return tree;
}

/** Gives a parser. The files that it is told to expect are parsed at once, on several threads. */
export async function startParser(
  files: readonly SourceFile[] = [],
  progress?: (done: number, total: number) => void,
): Promise<Parse> {
  const expected = files.map((file) => codeOf(file)).filter((code) => !recentTree(code));
  const setup = { files: expected };
  const length = expected.reduce((sum, { text }) => sum + text.length, 1);
  const parsed = await shareWork({
    task: 'source',
    setup,
    count: expected.length,
    piecesPerThread: Math.ceil((expected.length * LENGTH_PER_THREAD) / length) || 1,
    start: () => startParsing(setup),
    progress,
  });
  // The map must be the one holder of each tree, so that dropping it there frees it.
  const trees = new Map(parsed.splice(0).map((tree, index): [string, FlatTree] => [expected[index]?.path ?? '', tree]));
  let kept = 0;
  const parse = await startGrammars();
  return (file, language) => {
    const code = codeOf(file, language);
    const tree = trees.get(file.path) ?? recentTree(code) ?? keepRecent(code, parse(code));
    kept += trees.has(file.path) ? file.text.length : 0;
    if (kept > MAX_KEPT_LENGTH) trees.delete(file.path);
    const root = treeOf(tree, file.text);
    return { body: code.language === 'python' ? lowerPython(root) : lowerScript(root), brokenAt: tree.brokenAt };
  };
}
