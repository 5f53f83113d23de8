import type { SourceFile } from '../files/source-file.ts';

export const MODEL_FILE_NAMES: readonly string[] = ['edgecut.yaml', 'edgecut.yml', 'edgecut.json'];

export const looksLikeModel = ({ text }: SourceFile): boolean =>
  /(?:^|[{,])[ \t]*["']?edgecut["']?[ \t]*:[ \t]*\d+(?:\.0)?(?![\d.])/m.test(text);
