import { posix } from 'node:path';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import type { Folder } from '../../files/folder.ts';
import { escapeRegExp } from '../../guards/escape.ts';
import { type Project, textOf } from './project.ts';

const NESTED_WORKFLOW = /^(.+)\/\.github\/workflows\/[^/]+$/;
/** A framework serves these by their place, whatever the folders on the way are called. */
export const SERVED_FILE =
  /(?:^|\/)(?:app\/(?:.+\/)?(?:route|page)\.[cm]?[jt]sx?|(?:pages\/api|server\/api|(?:supabase|netlify)\/functions)\/.+\.[cm]?[jt]sx?|routes\/.+\/\+(?:page\.)?server\.[jt]s)$|^api\/.+\.[cm]?[jt]s$/;
const DEPLOYS =
  /^(?:(?:.+\.)?Dockerfile.*|(?:docker-)?compose.*\.ya?ml|Procfile|(?:fly|railway|wrangler)\.toml|(?:langgraph|vercel)\.json|(?:render|app|serverless)\.ya?ml)$/;
const SOURCE = /\.(?:py|[cm]?[jt]sx?)$/;

function exampleFolderOf(file: string): string | undefined {
  const folder = EXAMPLE_FOLDER.exec(file)?.[0];
  // `docs/app/api/chat/route.ts` is a site, and `app/api/docs/route.ts` a route: both are served.
  const isSite =
    SERVED_FILE.test(file) && (/(?:^|\/)docs?\/$/.test(folder ?? '') || !SERVED_FILE.test(file.slice(folder?.length)));
  return isSite ? undefined : folder;
}

/** The example folders that product code imports, or that a file at the top starts. */
function usedFolders(folders: ReadonlySet<string>, project: Project, top: Folder): Set<string> {
  const names = [...new Set([...folders].map((folder) => escapeRegExp(posix.basename(folder))))].join('|');
  const imports = new RegExp(
    String.raw`^[ \t]*(?:from|import) +((?:[\w.]*\.)?(?:${names}))\b(?! *['",{]| +from )|\b(?:from|import|require) *\(? *['"]([.@~#][^'"\n]*?/(?:${names}))[/'"]`,
    'gm',
  );
  const starts = new RegExp(String.raw`^(?![ \t]*(?:#|COPY|ADD|- *\.)).*?((?<![\w-])(?:${names}))[/.]\w`, 'gm');
  const deployFiles = top.list('').flatMap(({ name }) => (DEPLOYS.test(name) ? name : []));
  const productCode = project.files.filter((file) => SOURCE.test(file) && exampleFolderOf(file) === undefined);
  const used = new Set<string>();
  for (const file of [...deployFiles, ...productCode]) {
    for (const [, module, path] of textOf(project, file)?.matchAll(SOURCE.test(file) ? imports : starts) ?? []) {
      const tail = `/${(module?.replaceAll('.', '/') ?? (path as string)).replace(/^(?:[.@~#]*\/)+/, '')}/`;
      for (const folder of folders) if (`/${folder}`.endsWith(tail)) used.add(folder);
    }
  }
  return used;
}

/** Marks the sessions that nothing deploys: those of examples, and of workflows in a place where GitHub runs none. */
export function setApartUndeployed(project: Project, top: Folder): void {
  const { model, details, settings } = project;
  const isProject = (folder: string): boolean =>
    settings.some(({ file }) => posix.dirname(file) === folder) || top.list(folder).some(({ name }) => name === '.git');
  const examples = new Map<string, string>();
  for (const id in model.sessions) {
    const detail = details.get(id);
    if (!detail?.span) continue;
    const repository = NESTED_WORKFLOW.exec(detail.span.file)?.[1];
    const folder = exampleFolderOf(detail.span.file);
    if (repository !== undefined && !isProject(repository))
      detail.setApart ??= 'a workflow that GitHub does not run from there';
    else if (folder !== undefined) examples.set(id, folder);
  }
  // The LLM may be the product's, and every dangerous call that it reaches an example's.
  for (const [id, { trace }] of details) {
    const folders = trace?.filter(({ role }) => role === 'effect').map(({ file }) => exampleFolderOf(file)) ?? [];
    if (folders[0] !== undefined && new Set(folders).size === 1) examples.set(id, folders[0]);
  }
  if (examples.size === 0) return;
  const used = usedFolders(new Set(examples.values()), project, top);
  for (const [id, folder] of examples)
    if (!used.has(folder)) Object.assign(details.get(id) ?? {}, { setApart: 'an example' });
}
