// The commands and exports that no other benchmark times, each on an input and on one ten times its size.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { escapeHtml, escapeTerminal } from '../dist/guards.js';
import { loadModel } from '../dist/index.js';
import * as runtime from '../dist/runtime.js';
import { CLI, median, row, rows, scratch, timeCall, timeNode, timeProgram } from './harness.ts';
import { organisation } from './models.ts';

async function scaling(
  label: string,
  size: number,
  unit: string,
  time: (size: number) => number | Promise<number>,
): Promise<void> {
  const [less, more] = [await time(size), await time(10 * size)];
  row(`${label}, ${(10 * size).toLocaleString('en')} ${unit}`, more, 'ms');
  row(`${label}, against a tenth of that`, more / less, 'x', { atMost: 15 });
}

const command = (args: string[], before = (): void => {}): number =>
  median(
    Array.from({ length: 3 }, () => {
      before();
      return timeProgram(process.execPath, [CLI, ...args], { runs: 1 });
    }),
  );
const prose = (kilobytes: number): string =>
  ''.padEnd(1000 * kilobytes, 'Q&A: the "fees" <page> moved.\tSee you there.\n');
const tools = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    name: `get_item_${at}`,
    description: 'Gets an item.',
    inputSchema: { type: 'object' },
  }));
const modelFolder = (elements: number): string => scratch({ 'edgecut.yaml': organisation(elements) });
const AGENT = 'from agents import Agent, WebSearchTool\nagent = Agent(name="a", tools=[WebSearchTool()])\n';

await scaling('explain ID', 1000, 'elements', (size) => command(['explain', 'rule-of-two:agent_0', modelFolder(size)]));
await scaling('accept', 1000, 'elements', (size) => {
  const folder = modelFolder(size);
  const args = ['accept', 'rule-of-two:agent_0', folder, '--owner', 'o', '--until', '2999-01-01', '--reason', 'r'];
  return command(args, () => writeFileSync(join(folder, 'edgecut.yaml'), organisation(size)));
});
await scaling('init', 50, 'agents', (size) => {
  const folder = scratch(Object.fromEntries(Array.from({ length: size }, (_, at) => [`a${at}.py`, AGENT])));
  return command(['init', folder], () => rmSync(join(folder, 'edgecut.yaml'), { force: true }));
});
await scaling('inspect', 100, 'kB', (size) => command(['inspect', join(scratch({ text: prose(size) }), 'text')]));
await scaling('snapshot', 100, 'tools', (size) => {
  const list = join(scratch({ 'tools.json': JSON.stringify(tools(size)) }), 'tools.json');
  const args = [fileURLToPath(import.meta.resolve('./gateway/upstream.mjs')), list];
  return command([
    'snapshot',
    scratch({ '.mcp.json': JSON.stringify({ mcpServers: { one: { command: process.execPath, args } } }) }),
  ]);
});

for (const entry of ['index', 'guards', 'runtime'])
  rows(`a process that imports dist/${entry}.js`, timeNode([join(CLI, `../${entry}.js`)]));
await scaling('loadModel', 1000, 'elements', (size) => {
  const folder = modelFolder(size);
  return timeCall(() => loadModel(folder));
});
for (const escapeText of [escapeHtml, escapeTerminal]) {
  await scaling(escapeText.name, 1000, 'kB', (size) => {
    const text = prose(size);
    return timeCall(() => escapeText(text));
  });
}
await scaling('pinTools and checkPins', 500, 'tools', (size) => {
  const list = tools(size);
  return timeCall(() => runtime.checkPins(list, runtime.pinTools(list)));
});

const folders = [scratch()];
const caller = { capabilities: ['tool:calculator', 'tool:write_file', 'tool:read_file'] };
for (const [tool, args] of [
  [runtime.createCalculatorTool(), { expression: '(2 + 3) * 4' }],
  [runtime.createWriteFileTool({ folders }), { path: 'note.txt', content: prose(50) }],
  [runtime.createReadFileTool({ folders }), { path: 'note.txt' }],
] as const) {
  if (!(await tool.run(args, caller)).allowed) throw new Error(`${tool.name} refused the benchmark's call.`);
  row(`the safe tool ${tool.name}`, await timeCall(() => tool.run(args, caller), 51), 'ms');
}
