import { type Command, Option } from 'commander';
import { checkProject, loadPaths, refuseOverwriting, refuseProblems } from '../../project/check/check.ts';
import { diagramOf } from '../../report/diagram/diagram.ts';
import { renderDot } from '../../report/diagram/dot.ts';
import { renderMermaid } from '../../report/diagram/mermaid.ts';
import { renderSvg } from '../../report/diagram/svg.ts';
import { writeResult } from '../output.ts';

const FORMATS = { svg: renderSvg, mermaid: renderMermaid, dot: renderDot };

async function graph(
  path: string,
  { format, output }: { format: keyof typeof FORMATS; output?: string },
): Promise<void> {
  const project = refuseProblems(await loadPaths([path]));
  refuseOverwriting(output, [path], project);
  await writeResult(FORMATS[format](diagramOf(project, checkProject(project).sessions)), output);
}

export function define(command: Command): void {
  command
    .argument('[path]', 'a folder, or a file of any supported kind', '.')
    .addOption(new Option('--format <format>', 'the form of the diagram').choices(Object.keys(FORMATS)).default('svg'))
    .option('--output <file>', 'write the diagram to a file')
    .action(graph);
}
