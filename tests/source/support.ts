import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { folderWith } from '../support/cli.ts';

/** Takes the common indentation off, so that Python can be written inside a test. */
const dedent = (text) => {
  const indent = /^\n( *)/.exec(text)?.[1] ?? '';
  return text.replace(/^\n/, '').replace(new RegExp(`^${indent}`, 'gm'), '');
};

/** Checks a folder of these files, or the one that `named` names. */
export async function scan(files, named) {
  const folder = folderWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedent(text)])));
  const project = await loadPaths([named ? `${folder}/${named}` : folder]);
  const report = checkProject(project);
  const nameOf = (id) => report.sessions.find((session) => session.id === id).name;
  const byName = (pick) => Object.fromEntries(report.sessions.map((session) => [session.name, pick(session)]));
  return {
    ...report,
    model: project.model,
    tools: byName(({ tools }) => tools.join(' ')),
    letters: byName(({ letters }) => letters),
    delegates: byName(({ delegates }) => delegates.map(nameOf).join(' ')),
    /** The findings of a rule, by the last part of their ids. */
    of: (rule) =>
      Object.fromEntries(report.findings.filter((f) => f.rule === rule).map((f) => [f.id.split(/[:#/]/).at(-1), f])),
  };
}
