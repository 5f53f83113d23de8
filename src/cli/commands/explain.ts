import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { RULES } from '../../core/rules/index.ts';
import { didYouMean } from '../../core/spelling.ts';
import { checkProject, loadPaths, refuseProblems } from '../../project/check/check.ts';
import { viewOf } from '../../project/check/view.ts';
import { explainFinding, explainRule } from '../../report/terminal/explain.ts';
import { wantsColour, writeResult } from '../output.ts';

const unknown = (kind: string, word: string, known: string[]): InputError =>
  new InputError({ code: 'ERR_USAGE', message: `There is no ${kind} \`${word}\`.${didYouMean(word, known)}` });

async function explain(subject: string, path: string): Promise<void> {
  const [name = ''] = subject.split(':');
  const rule = RULES.find(({ id }) => id === name);
  if (!rule)
    throw unknown(
      'rule',
      name,
      RULES.map(({ id }) => id),
    );
  if (subject === name) return writeResult(explainRule(rule.id, wantsColour()));
  const project = refuseProblems(await loadPaths([path]));
  const report = checkProject(project);
  const finding = report.findings.find(({ id }) => id === subject);
  if (!finding)
    throw unknown(
      'finding',
      subject,
      report.findings.map(({ id }) => id),
    );
  return writeResult(explainFinding(viewOf(project, report), finding, wantsColour()));
}

export function define(command: Command): void {
  command
    .argument('<id>', `a finding's id, or a rule: ${RULES.map(({ id }) => id).join(', ')}`)
    .argument('[path]', 'the folder or file that has the finding', '.')
    .action(explain);
}
