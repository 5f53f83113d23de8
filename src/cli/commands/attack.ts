import { type Command, InvalidArgumentError, Option } from 'commander';
import { EXIT } from '../command.ts';
import { asJson, progressLine, wantsColour, writeResult } from '../output.ts';

interface Options {
  format: 'text' | 'json' | 'html';
  output?: string;
  only?: string[];
  repeat: number;
  ablation?: boolean;
  verbose?: boolean;
}

const MOST_REPEATS = 1000;

function repeatCount(written: string): number {
  if (/^[1-9]\d*$/.test(written) && Number(written) <= MOST_REPEATS) return Number(written);
  throw new InvalidArgumentError(`Give a number from 1 to ${MOST_REPEATS}.`);
}

const addNames = (written: string, earlier: string[] = []): string[] => [...earlier, ...written.split(',')];

async function attack(paths: string[], { format, output, only, repeat, ablation, verbose }: Options): Promise<void> {
  const { loadChecks, selectChecks } = await import('../../lab/attacks/load.ts');
  const checks = only ? selectChecks(loadChecks(paths), only) : loadChecks(paths);
  const { runSuite } = await import('../../lab/attacks/suite.ts');
  const line = progressLine('Running');
  const progress = (done: number, total: number): void => line.update('checks', done, total);
  const report = await runSuite(checks, { env: process.env, repeat, ablation, progress }).finally(line.clear);
  const view = { colour: !output && wantsColour(), verbose: verbose ?? (paths.length > 0 || !!only || repeat > 1) };
  const formats = {
    json: async () => asJson(report),
    text: async () => (await import('../../lab/attacks/render/text.ts')).renderText(report, view),
    html: async () => (await import('../../lab/attacks/render/html.ts')).renderHtml(report, checks),
  };
  await writeResult(await formats[format](), output);
  process.exitCode = report.verdict === 'fail' ? EXIT.fail : EXIT.ok;
}

export function define(command: Command): void {
  command
    .argument('[path...]', 'check files, or folders of them, to run in place of the built-in suite')
    .addOption(
      new Option('--format <format>', 'the form of the report').choices(['text', 'json', 'html']).default('text'),
    )
    .option('--output <file>', 'write the report to a file')
    .option('--only <names>', 'run these checks or risks, as in rug-pull,LLM07', addNames)
    .option('--ablation', 'also run each attack against each defence alone')
    .option('--repeat <count>', 'run both modes this many times, and give rates with intervals', repeatCount, 1)
    .option('--verbose', 'print what happened in every check')
    .action(attack);
}
