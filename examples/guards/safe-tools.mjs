import { fileURLToPath } from 'node:url';
import { createCalculatorTool, createReadFileTool } from 'edgecut/runtime';

const calculator = createCalculatorTool();
const readFile = createReadFileTool({ folders: [fileURLToPath(new URL('.', import.meta.url))] });
const caller = { capabilities: ['tool:calculator', 'tool:read_file'] };

console.log(await calculator.run({ expression: '(2 + 3) * 4' }, caller));
console.log(await readFile.run({ path: '../../package.json' }, caller));
