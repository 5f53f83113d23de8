import { homedir } from 'node:os';
import type { Command } from 'commander';
import { usageError } from '../../core/errors.ts';
import { SEVERITIES, type Severity } from '../../core/model/vocabulary.ts';
import { DiskFolder } from '../../files/disk-folder.ts';
import { checkProject, loadPaths, refuseOverwriting } from '../../project/check/check.ts';
import { FORMATS } from '../../project/check/render.ts';
import { openClones } from '../../project/check/target.ts';
import { EXIT } from '../command.ts';
import { optimiseLess } from '../compiler.ts';
import { printProblems, progressLine, wantsColour, writeResult } from '../output.ts';

interface Options {
  format: keyof typeof FORMATS;
  output?: string;
  failOn: Severity;
  base?: string;
  trustEdits?: boolean;
  staged?: boolean;
  user?: boolean;
  actions?: string;
  verbose?: boolean;
}

const DEFAULTS: Options = { format: 'text', failOn: 'high' };
const MANY_WORKFLOWS = 30;

async function check(
  paths: string[],
  { format, output, failOn, base, trustEdits, staged, user, actions, verbose }: Options,
): Promise<void> {
  if (trustEdits && base === undefined) throw usageError('--trust-edits goes with --base.');
  const progress = progressLine();
  const options = {
    home: user ? new DiskFolder(homedir()) : undefined,
    actions: actions === undefined ? undefined : openClones(actions),
    open: staged ? (await import('../../project/gate/base-folder.ts')).openStaged : undefined,
    progress(scanner: string, done: number, total: number): void {
      if (scanner === 'workflows' && total >= MANY_WORKFLOWS) optimiseLess();
      progress.update(scanner, done, total);
    },
  };
  const project = await loadPaths(paths, options);
  refuseOverwriting(output, paths, project);
  progress.stage('Judging the paths');
  let report = checkProject(project, failOn);
  if (base !== undefined)
    report = await (await import('../../project/gate/gate.ts')).gate(base, {
      paths,
      options,
      project,
      report,
      trustEdits,
    });
  progress.clear();
  const isBad = report.problems.length > 0;
  // With nothing read, a report on the terminal would merely bury the error.
  if (format !== 'text' || !isBad || report.sessions.length + report.causes.length > 0) {
    await writeResult(
      await FORMATS[format]({ paths, project, report, colour: !output && wantsColour(), verbose }),
      output,
    );
  }
  printProblems(report.problems);
  process.exitCode = isBad ? EXIT.badInput : report.verdict === 'fail' ? EXIT.fail : EXIT.ok;
}

export const runPlain = (paths: string[]): Promise<void> => check(paths.length > 0 ? paths : ['.'], DEFAULTS);

export function define(command: Command): void {
  command
    .argument('[path...]', 'folders, or files of any supported kind', ['.'])
    .addOption(
      command
        .createOption('--format <format>', 'the form of the report')
        .choices(Object.keys(FORMATS))
        .default(DEFAULTS.format),
    )
    .option('--output <file>', 'write the report to a file')
    .addOption(
      command
        .createOption('--fail-on <severity>', 'fail on an open finding this bad')
        .choices(SEVERITIES)
        .default(DEFAULTS.failOn),
    )
    .option('--base <gitref>', 'compare with a commit, and fail on what is new or worse')
    .option('--trust-edits', "with --base: let the change's own edits to the threat model silence its findings")
    .option('--staged', 'check what is staged in git, and not the work tree')
    .option('--user', 'add your own client configs, from your home folder')
    .option('--verbose', 'list every cause, finding and session')
    .option('--actions <folder>', "read other repositories' actions and workflows from the clones in a folder")
    .action(check);
}
