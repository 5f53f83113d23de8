import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import { SEVERITIES, type Severity } from '../../core/model/vocabulary.ts';
import { escapeTerminal } from '../../guards/escape.ts';
import { loadPaths, refuseProblems } from '../../project/check/check.ts';
import { openTarget } from '../../project/check/target.ts';
import { saveFile, saveRevisions } from '../../project/edit/save.ts';
import { unifiedDiff } from '../../project/fix/diff.ts';
import { modelTexts, standaloneModel } from '../../project/fix/model-texts.ts';
import { type ProjectPlan, planProject } from '../../project/fix/plan-project.ts';
import { renderPlans, type ShownPlan } from '../../report/terminal/plans.ts';
import type { SourceFile } from '../../scan/files/source-file.ts';
import { EXIT } from '../command.ts';
import { asJson, wantsColour, writeResult } from '../output.ts';

interface Options {
  format: 'text' | 'json' | 'diff';
  failOn: Severity;
  plan: string;
  output?: string;
  write?: boolean;
}

const STILL_TO_DO =
  'The model now describes work still to be done in the real system. Until that work is done, its verdict is not true of the system.';

const say = (message: string): void => void process.stderr.write(`edgecut: ${escapeTerminal(message)}\n`);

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
  const plans = found.map((plan) => ({ ...plan, diff: unifiedDiff(project, plan.texts) }));
  const plan = plans[Number(options.plan) - 1];
  if (!plan)
    throw new InputError({
      code: 'ERR_USAGE',
      message: `There is no plan ${options.plan}: the last is ${plans.length}.`,
    });

  const texts = options.write || options.format === 'diff' ? modelTexts(plan) : new Map<string, string>();
  if (options.output !== undefined) saveFile(options.output, standaloneModel(plan, target.folder, options.output));
  if (options.write)
    saveRevisions(
      [...texts].map(([file, text]) => ({
        path: join(target.root, file),
        before: project.read(file) as SourceFile,
        text,
      })),
    );

  const alternatives = plans.filter((other) => other !== plan).map(asData);
  if (options.format === 'json') await writeResult(asJson({ schemaVersion: 1, ...asData(plan), alternatives }));
  else if (options.format === 'diff') await writeResult(plan.diff + (options.write ? '' : unifiedDiff(project, texts)));
  else await writeResult(renderPlans(plans, plan, wantsColour(), nextSteps(plan, plans.length, options)));

  const written = options.output === undefined ? (options.write ? [...texts.keys()] : []) : [options.output];
  if (written.length > 0) say(`Wrote ${written.join(', ')}.${plan.changes.length > 0 ? ` ${STILL_TO_DO}` : ''}`);
  if ((options.write || (options.output && project.modelFile)) && plan.changes.some(({ discovered }) => discovered))
    say('Changes to workflows, client configs and code were not written. Make them in those files.');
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
