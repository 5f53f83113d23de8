import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LLMGuard } from 'llm-guard';
import * as guards from '../dist/guards-node.js';
import { CLI, row, rows, scratch, timeCall, timeNode } from './harness.ts';

const MB = 1e6;
const allowHosts = ['docs.example.com'];
const fill = (unit: string, length: number): string => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);

const ANSWER = `## Moving the service

The **first step** is to read the [guide](https://docs.example.com/move?part=2), which lists what changes. Orders
placed before 14 March keep their old numbers, and the team in Lyon will answer questions until the end of the month.

1. Export the settings with \`tool export --all\`, and keep a copy somewhere safe.
2. Compare the result with last week's, since a few defaults have changed.

\`\`\`js
const rows = await fetch('https://api.example.org/rows').then((response) => response.json());
\`\`\`

If anything looks wrong, write to help@example.com and quote request 0cc175b9-c0f1-46a8-b1c3-99e269772661.

`;

const canaries = ['cnry5f1c09ab77d2e4c6a310'];
const CALLS: Record<string, (text: string) => unknown> = {
  sanitizeOutput: (text) => guards.sanitizeOutput(text, { allowHosts }),
  redactSecrets: (text) => guards.redactSecrets(text, { personalData: true, canaries }),
  validateOutput: (text) => guards.validateOutput(text),
};

const AWKWARD: Record<string, string[]> = {
  sanitizeOutput: [
    '![',
    '<a ',
    '](',
    '](a:b)',
    ']:',
    '`a',
    '\n',
    '> ',
    '- a\n',
    '//a.b ',
    '<a href=a:b>',
    '`|` ',
    'a.b.io/',
    '```mermaid\n',
    'https://docs.example.com',
  ],
  redactSecrets: [
    'a',
    '1 ',
    'sk-',
    'eyJ-',
    'password=',
    'pwd=a1b2 ',
    'password ',
    'a_key=[',
    'curl -u ',
    'a@b.co ',
    '://a:',
    '-----BEGIN PRIVATE KEY-----',
    'c n r y ',
    'key Abcdef12 ',
  ],
  validateOutput: ['<a ', ' onx', ' onabc=', '{{', '${', "' or ", '<script>'],
};

console.log('Ordinary text');
const peer = new LLMGuard({
  pii: true,
  jailbreak: false,
  profanity: false,
  promptInjection: false,
  relevance: false,
  toxicity: false,
});
const manifest = createRequire(import.meta.url).resolve('llm-guard/package.json');
const fileOf = (path: string): string => readFileSync(path, 'utf8');
for (const [name, text, repeats] of [
  ['1 KB', fill(ANSWER, 1000), 1000],
  ['1 MB', fill(ANSWER, MB), 1],
  ["1 MB of the peer's README", fill(fileOf(join(manifest, '../README.md')), MB), 1],
  ["1 MB of the peer's code", fill(fileOf(join(manifest, '../dist/index.js')), MB), 1],
] as const) {
  const speed = async (call: (text: string) => unknown): Promise<number> =>
    1000 /
    (await timeCall(async () => {
      for (let count = 0; count < repeats; count++) await call(text);
    }));
  for (const [guard, call] of Object.entries(CALLS)) row(`${guard}, ${name}`, await speed(call), 'MB/s');
  row(`findSecrets, ${name}`, await speed(guards.findSecrets), 'MB/s');
  // The peer looks for personal data alone, with five patterns and no checksums. Each gets its best of five turns.
  let [ours, theirs] = [0, 0];
  for (let round = 0; round < 5; round++) {
    ours = Math.max(ours, await speed((input) => guards.findSecrets(input, { personalData: true })));
    theirs = Math.max(theirs, await speed((input) => peer.validate(input)));
  }
  row(`findSecrets with personal data, ${name}`, ours, 'MB/s');
  row(`llm-guard's personal data guard, ${name}`, theirs, 'MB/s');
  row(`ratio, ${name}`, ours / theirs, 'x', { atLeast: 2 });
}

console.log('Streams, in chunks of 4 characters');
const chunks = fill(ANSWER, 100_000).match(/.{1,4}/gs) ?? [];
const STREAMS = {
  'a stream that does nothing': () => new TransformStream<string, string>(),
  sanitizeOutputStream: () => guards.sanitizeOutputStream({ allowHosts }),
  redactSecretsStream: () => guards.redactSecretsStream({ personalData: true, canaries }),
};
for (const [name, create] of Object.entries(STREAMS)) {
  const ms = await timeCall(() => ReadableStream.from(chunks).pipeThrough(create()).pipeTo(new WritableStream()), 3);
  row(name, (ms * 1000) / chunks.length, 'µs each');
}

console.log('Awkward text: the worst of each guard');
const folder = scratch({
  'answer.md': ANSWER,
  'large.md': fill(ANSWER, MB),
  'run.mjs': `import * as guards from ${JSON.stringify(new URL('../dist/guards-node.js', import.meta.url).href)};
    const [, , name, unit] = process.argv;
    const text = Buffer.alloc(${10 * MB}, unit).toString('latin1');
    const [allowHosts, canaries] = ${JSON.stringify([allowHosts, canaries])};
    ({ ${Object.entries(CALLS).map(([name, call]) => `${name}: ${call}`)} })[name]?.(text);`,
});
const idle = timeNode([`${folder}/run.mjs`, 'nothing', 'a'], { runs: 1, statuses: [0] });
for (const [guard, units] of Object.entries(AWKWARD)) {
  const call = CALLS[guard] as (text: string) => unknown;
  const results = [];
  for (const unit of units) {
    const text = fill(unit, MB);
    const small = await timeCall(() => call(text), 1);
    const large = timeNode([`${folder}/run.mjs`, guard, unit], { runs: 1, statuses: [0] });
    // Under 20 ms, the start of the process hides the growth.
    results.push({
      unit,
      ms: large.ms - idle.ms,
      growth: (large.ms - idle.ms) / Math.max(small, 20),
      memory: (large.peakMb - idle.peakMb) / 10,
    });
  }
  for (const [key, label, unit, atMost] of [
    ['ms', '10 MB', 'ms', undefined],
    ['growth', 'time from 1 MB to 10 MB', 'x', 20],
    ['memory', 'memory over input size', 'x', 10],
  ] as const) {
    const worst = results.reduce((a, b) => (b[key] > a[key] ? b : a));
    row(`${guard}, ${label}, on ${JSON.stringify(worst.unit)}`, worst[key], unit, atMost ? { atMost } : undefined);
  }
}

console.log('edgecut inspect');
rows('1 KB', timeNode([CLI, 'inspect', `${folder}/answer.md`]));
rows('1 MB', timeNode([CLI, 'inspect', `${folder}/large.md`], { runs: 3 }));
