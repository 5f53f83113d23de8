// The bundles of the hook and of `check` have this in place of unbash, which they then load only for a line that is not plain.
import type * as Unbash from 'unbash';
import { childrenOfPlain, parsePlainLine } from './plain-line.ts';

let unbash: typeof Unbash | undefined;

export const parse: typeof Unbash.parse = (line) => {
  const plain = !unbash && parsePlainLine(line);
  if (plain) return plain;
  unbash ??= require('./hook-unbash.cjs') as typeof Unbash;
  return unbash.parse(line);
};

export const forEachChild: typeof Unbash.forEachChild = (node, visit) => {
  if (unbash) unbash.forEachChild(node, visit);
  else for (const child of childrenOfPlain(node)) visit(child as Unbash.SyntaxNode);
};
