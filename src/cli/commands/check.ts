import { homedir } from 'node:os';
import { type Command, Option } from 'commander';
import { SEVERITIES, type Severity } from '../../core/model/vocabulary.ts';
import { checkProject, loadPaths } from '../../project/check/check.ts';
import { viewOf } from '../../project/check/view.ts';
import { renderTerminal } from '../../report/terminal/check.ts';
import { DiskFolder } from '../../scan/files/disk-folder.ts';
import { EXIT } from '../command.ts';
import { asJson, printProblems, progressLine, wantsColour, writeResult } from '../output.ts';

interface Options {
  format: 'text' | 'json';
  output?: string;
  failOn: Severity;
  user?: boolean;
  verbose?: boolean;
}

async function check(paths: string[], { format, output, failOn, user, verbose }: Options): Promise<void> {
  const progress = progressLine();
  const project = await loadPaths(paths, {
    home: user ? new DiskFolder(homedir()) : undefined,
    progress: progress.update,
  });
  progress.clear();
  const report = checkProject(project, failOn);
  const isBad = report.problems.length > 0;
  // With nothing read, a report would merely bury the error.
  if (format !== 'text' || !isBad || report.sessions.length > 0) {
    await writeResult(
      format === 'json'
        ? asJson(report)
        : renderTerminal(viewOf(project, report), { colour: !output && wantsColour(), verbose }),
      output,
    );
  }
  printProblems(report.problems);
  process.exitCode = isBad ? EXIT.badInput : report.verdict === 'fail' ? EXIT.fail : EXIT.ok;
}

export function define(command: Command): void {
  command
    .argument('[path...]', 'folders, or files of any supported kind', ['.'])
    .addOption(new Option('--format <format>', 'the form of the report').choices(['text', 'json']).default('text'))
    .option('--output <file>', 'write the report to a file')
    .addOption(
      new Option('--fail-on <severity>', 'fail on an open finding this bad').choices(SEVERITIES).default('high'),
    )
    .option('--user', 'add your own client configs, from your home folder')
    .option('--verbose', 'print every finding in full')
    .action(check);
}
