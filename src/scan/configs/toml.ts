import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import type { Document, KeyPath, Range } from '../files/document.ts';
import type { SourceFile } from '../files/source-file.ts';

type Node = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;

function findRanges(top: AST.TOMLTopLevelTable): Map<string, Range> {
  const ranges = new Map<string, Range>();
  const visit = (node: Node, path: KeyPath, keyStart?: number): void => {
    if (node.type === 'TOMLKeyValue') {
      visit(node.value, [...path, ...getStaticTOMLValue(node.key)], node.range[0]);
      return;
    }
    const here = node.type === 'TOMLTable' ? node.resolvedKey : path;
    const range = { start: node.range[0], end: node.range[1], keyStart };
    ranges.set(JSON.stringify(here), range);
    // A table that only a longer key implies is placed where it is first implied.
    for (let length = here.length - 1; length > 0 && !ranges.has(JSON.stringify(here.slice(0, length))); length--)
      ranges.set(JSON.stringify(here.slice(0, length)), range);
    if (node.type === 'TOMLArray') for (const [at, item] of node.elements.entries()) visit(item, [...here, at]);
    else if (node.type !== 'TOMLValue') for (const child of node.body) visit(child, here);
  };
  visit(top, []);
  return ranges;
}

/** Throws `InputError`. */
export function parseToml(file: SourceFile): Document {
  try {
    const program = parseTOML(file.text, { tomlVersion: '1.1' });
    const ranges = findRanges(program.body[0]);
    const range = (path: KeyPath): Range => ranges.get(JSON.stringify(path)) ?? range(path.slice(0, -1));
    return { file, value: getStaticTOMLValue(program), range };
  } catch (error) {
    if (error instanceof RangeError) throw file.error('ERR_TOO_LARGE', 0, 'Values nest too deep. Flatten them.');
    if (!(error instanceof ParseError)) throw error;
    throw file.error(
      'ERR_SYNTAX',
      error.index,
      `Not valid TOML: ${error.message}. Check the quotes and brackets up to here.`,
    );
  }
}
