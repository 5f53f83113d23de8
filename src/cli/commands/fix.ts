import { type Command, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import { SEVERITIES, type Severity } from '../../core/model/vocabulary.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { loadPaths, refuseProblems } from '../../project/check/check.ts';
import { openTarget } from '../../project/check/target.ts';
import { unifiedDiff } from '../../project/fix/diff.ts';
import { modelTexts } from '../../project/fix/model-texts.ts';
import { type ProjectPlan, planProject } from '../../project/fix/plan-project.ts';
import { outputPlan, writePlan } from '../../project/fix/save-plan.ts';
import { renderPlans, type ShownPlan } from '../../report/terminal/plans.ts';
import { EXIT } from '../command.ts';
import { asJson, wantsColour, writeResult } from '../output.ts';

interface Options {
  format: 'text' | 'json' | 'diff';
  failOn: Severity;
  plan: string;
  output?: string;
  write?: boolean;
}

const asData = ({ cost, optimal, changes, remaining, report, diff }: ShownPlan): object => ({
  cost,
  optimal,
  verdict: report.verdict,
  changes,
  remaining,
  diff: diff || undefined,
});

function nextSteps({ changes, texts }: ProjectPlan, planCount: number, { write, output }: Options): string {
  const steps = [
    !write &&
      !output &&
      changes.some(({ discovered }) => !discovered) &&
      '`--write` records the plan in the model file.',
    texts.size > 0 && '`--format diff` prints the edits for `git apply`.',
    planCount > 1 && '`--plan N` picks another plan.',
  ];
  return steps.filter(Boolean).join(' ');
}

async function fix(path: string, options: Options): Promise<void> {
  const target = openTarget(path);
  const project = refuseProblems(await loadPaths([path]));
  const found = await planProject(target, project, options.failOn);
  const plans = found.map((plan) => ({ ...plan, diff: unifiedDiff(project, plan.texts, target.root) }));
  const plan = plans[Number(options.plan) - 1];
  if (!plan)
    throw new InputError({
      code: 'ERR_USAGE',
      message: `There is no plan ${options.plan}: the last is ${plans.length}.`,
    });

  const diff = options.format === 'diff' && plan.diff + unifiedDiff(project, modelTexts(plan), target.root);
  let notes: string[] = [];
  if (options.output !== undefined) notes = outputPlan(target, plan, options.output);
  if (options.write) notes = writePlan(target, plan);

  const alternatives = plans.filter((other) => other !== plan).map(asData);
  if (diff !== false) await writeResult(diff);
  else if (options.format === 'json') await writeResult(asJson({ schemaVersion: 1, ...asData(plan), alternatives }));
  else await writeResult(renderPlans(plans, plan, wantsColour(), nextSteps(plan, plans.length, options)));
  for (const note of notes) process.stderr.write(`edgecut: ${escapeTerminal(note)}\n`);
  process.exitCode = plan.remaining.length > 0 ? EXIT.fail : EXIT.ok;
}

export function define(command: Command): void {
  command
    .argument('[path]', 'a folder, or a file of any supported kind', '.')
    .addOption(
      new Option('--format <format>', 'the form of the plan').choices(['text', 'json', 'diff']).default('text'),
    )
    .addOption(new Option('--fail-on <severity>', 'close open findings this bad').choices(SEVERITIES).default('high'))
    .addOption(
      new Option('--plan <number>', 'the plan to show in full and to write').choices(['1', '2', '3']).default('1'),
    )
    .addOption(new Option('--output <file>', 'write the fixed model to a file').conflicts('write'))
    .option('--write', 'change the model file in place')
    .action(fix);
}
