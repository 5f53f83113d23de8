import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { gate } from '../../src/project/gate/gate.ts';
import { git, repositoryWith, write } from './git.ts';

export function changed(before, after) {
  const folder = repositoryWith({ 'main.py': 'x = 1\n', ...before });
  write(folder, after);
  git(folder, 'add', '--all', '--force');
  return folder;
}

export async function gated(folder, trustEdits = false) {
  const project = await loadPaths([folder]);
  return gate('HEAD', { paths: [folder], options: {}, project, report: checkProject(project), trustEdits });
}
