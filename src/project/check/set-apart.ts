import { posix } from 'node:path';
import type { Detail } from '../../core/model/details.ts';
import { EXAMPLE_FOLDER } from '../../files/example-folders.ts';
import type { Folder } from '../../files/folder.ts';
import type { Project } from './project.ts';

const NESTED_WORKFLOW = /^(.+)\/\.github\/workflows\/[^/]+$/;
const SAMPLE_FILE = /[._-](?:example|sample)(?:\.\w+)?$/;
/** A framework serves these by their place, whatever the folders on the way are called. */
export const SERVED_FILE =
  /(?:^|\/)(?:app\/(?:.+\/)?(?:route|page)\.[cm]?[jt]sx?|(?:pages\/api|server\/api|(?:supabase|netlify)\/functions)\/.+\.[cm]?[jt]sx?|routes\/.+\/\+(?:page\.)?server\.[jt]s)$|^api\/.+\.[cm]?[jt]s$/;

function exampleFolderOf(file: string): string | undefined {
  const folder = EXAMPLE_FOLDER.exec(file)?.[0];
  // `docs/app/api/chat/route.ts` is a site, and `app/api/docs/route.ts` a route: both are served.
  const isSite =
    SERVED_FILE.test(file) && (/(?:^|\/)docs?\/$/.test(folder ?? '') || !SERVED_FILE.test(file.slice(folder?.length)));
  return isSite ? undefined : folder;
}

/** A workflow runs the actions and scripts that it names, wherever they lie. */
const isRunByWorkflow = ({ discoveredBy, span, scope = '' }: Detail): boolean =>
  discoveredBy === 'workflows' && !span?.file.includes('/.github/') && !EXAMPLE_FOLDER.test(scope);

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
    else if (detail.discoveredBy === 'configs' && SAMPLE_FILE.test(detail.span.file)) detail.setApart ??= 'an example';
    else if (folder !== undefined && !isRunByWorkflow(detail)) examples.set(id, folder);
  }
  // The LLM may be the product's, and every dangerous call that it reaches an example's.
  for (const [id, detail] of details) {
    const { trace } = detail;
    const folders = trace?.filter(({ role }) => role === 'effect').map(({ file }) => exampleFolderOf(file)) ?? [];
    if (folders[0] !== undefined && new Set(folders).size === 1 && !isRunByWorkflow(detail))
      examples.set(id, folders[0]);
  }
  const used = new Set(project.used.map((path) => EXAMPLE_FOLDER.exec(path)?.[0]));
  for (const [id, folder] of examples)
    if (!used.has(folder)) Object.assign(details.get(id) ?? {}, { setApart: 'an example' });
}
