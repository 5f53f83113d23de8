import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { refuseProblems } from '../../project/check/check.ts';
import { loadProject } from '../../project/check/load.ts';
import { openTarget, refusePartOfProject } from '../../project/check/target.ts';
import { saveFile } from '../../project/edit/save.ts';
import { starterModel } from '../../project/init/starter.ts';
import { plural } from '../../report/view.ts';
import { MODEL_FILE_NAMES } from '../../scan/model-file/names.ts';
import { progressLine, writeResult } from '../output.ts';

async function init(path: string): Promise<void> {
  const target = openTarget(path);
  refusePartOfProject(target, path);
  const existing = target.folder.list('').find(({ name }) => MODEL_FILE_NAMES.includes(name.toLowerCase()));
  if (existing) {
    const message = `${join(path, existing.name)} exists, and is left as it is. Move it away to start again.`;
    throw new InputError({ code: 'ERR_USAGE', message });
  }
  const progress = progressLine();
  const project = await loadProject(target, { progress: progress.update });
  progress.clear();
  const text = starterModel(refuseProblems(project), basename(target.root));
  saveFile(join(target.root, 'edgecut.yaml'), text);
  const sessions = Object.keys(project.model.sessions).filter((id) => !project.details.get(id)?.scope).length;
  const questions = text.split('# QUESTION:').length - 1;
  const content =
    sessions === 0
      ? 'an example to edit, as no agent was discovered'
      : `${plural(sessions, 'session')} and ${plural(questions, 'open question')}`;
  await writeResult(`${escapeTerminal(`Wrote ${join(path, 'edgecut.yaml')} with ${content}.`)}\n`);
}

export function define(command: Command): void {
  command.argument('[path]', "the project's folder", '.').action(init);
}
