import { posix } from 'node:path';
import type { Silencer } from '../../core/comparison.ts';
import { SNAPSHOT_FILE, SNAPSHOT_VERSION } from '../../knowledge/tools/snapshot.ts';
import { type Project, textOf } from '../check/project.ts';
import type { Texts } from '../edit/folders.ts';

const NO_SERVERS = JSON.stringify({ edgecutTools: SNAPSHOT_VERSION, servers: [] });

/** The base's text of each saved tool list that is new or changed. Only the server itself could confirm such a list. */
export function earlierToolLists(before: Project, after: Project): Texts {
  const plain = (project: Project, file: string): string | undefined => textOf(project, file)?.replaceAll('\r', '');
  return new Map(
    after.files
      .filter((file) => posix.basename(file) === SNAPSHOT_FILE && plain(before, file) !== plain(after, file))
      .map((file) => [file, textOf(before, file) || NO_SERVERS]),
  );
}

export const toolListEdit = (file: string): Silencer => ({
  kind: 'tool-list',
  target: file,
  message: `The saved tool list ${file} is new or changed. Check that \`edgecut snapshot\` gives the same.`,
  file,
  line: 1,
});
