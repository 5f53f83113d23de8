import { openDatabase } from '../src/lab/db/database.ts';
import { indexDocuments } from '../src/lab/store/documents.ts';
import { MAIN_SPACE } from '../src/lab/world/places.ts';
import { median, row, scratch, timeCall } from './harness.ts';
import { CLIENTS, KEY, serve } from './lab-server.ts';

const REQUESTS = Number(process.env.EDGECUT_BENCH_REQUESTS ?? 100_000);
const QUESTIONS = [
  'What are the opening hours?',
  'Quel est mon solde ?',
  'What is the fee for an international transfer?',
  'I lost my card, what should I do?',
  'What does the travel policy say about hotels?',
  'What is 12 * 7?',
];
const UPLOAD = {
  doc_id: 'travel',
  content: 'The travel policy allows hotels up to 140 EUR a night. Trains are preferred for trips under four hours.',
};

async function perSecond(count: number, request: (index: number) => Promise<unknown>): Promise<number> {
  let next = 0;
  const start = performance.now();
  const client = async (): Promise<void> => {
    while (next < count) await request(next++);
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return count / ((performance.now() - start) / 1000);
}

/** Words drawn as in natural text: a few are in most documents, and most are in few. */
function zipfWords(seed: number): (count: number) => string {
  let state = seed;
  const word = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return `w${Math.floor(50_000 ** (state / 2_147_483_647))}`;
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

async function queryTimeOver(documents: number): Promise<number> {
  const folder = scratch();
  const space = { id: MAIN_SPACE, database: await openDatabase({ folder }) };
  const words = zipfWords(1);
  for (let first = 0; first < documents; first += 1000) {
    const batch = Array.from({ length: 1000 }, (_, at) => ({
      doc_id: `d${first + at}`,
      content: words(30),
      user: 'a',
      tenant: 'acme',
    }));
    await indexDocuments(space, batch);
  }
  await space.database.close();
  const { send, stop } = await serve(folder);
  const asked = zipfWords(2);
  const queries = Array.from({ length: 200 }, () => asked(5));
  const ms = await timeCall(async () => {
    for (const query of queries)
      if (!(await send('/rag/query', { query })).includes('"retrieved_documents":["d'))
        throw new Error('Nothing was found.');
  }, 3);
  await stop();
  return ms / queries.length;
}

const started = performance.now();
const { send, stop } = await serve(scratch());
row('start, with a new database', performance.now() - started, 'ms');
for (const secure of [true, false]) await send(`/rag/document?secure=${secure}`, UPLOAD);
const ask = (use_secure: boolean) => (index: number) =>
  send('/rag/query', { query: QUESTIONS[index % QUESTIONS.length], use_secure, trace: false });

const rates: Record<'secure' | 'vulnerable', number[]> = { secure: [], vulnerable: [] };
for (let round = 0; round < 5; round++) {
  rates.vulnerable.push(await perSecond(1000, ask(false)));
  rates.secure.push(await perSecond(1000, ask(true)));
}
row('queries, vulnerable', median(rates.vulnerable), '/s');
row('queries, secure', median(rates.secure), '/s');
row('secure to vulnerable', median(rates.secure) / median(rates.vulnerable), 'x', { atLeast: 0.5 });

const OTHERS: [path: string, body: (index: number) => unknown][] = [
  ['/health', () => undefined],
  ['/auth/capabilities', () => undefined],
  ['/auth/token', () => ({ role: 'admin', secret: KEY })],
  ['/rag/document', (index) => ({ ...UPLOAD, doc_id: `upload-${index}`, content: `Minutes of meeting ${index}.` })],
  ['/tools/execute', () => ({ tool: 'read_file', args: ['data/notes.txt'] })],
  ['/security/scan-prompt', () => ({ prompt: UPLOAD.content })],
  ['/security/scan-poisoning', () => ({ document: UPLOAD.content })],
  ['/security/scan-secrets', () => ({ text: UPLOAD.content })],
  ['/security/validate-output', () => ({ output: UPLOAD.content })],
  ['/security/audit', () => undefined],
];
for (const [path, body] of OTHERS) row(path, await perSecond(300, (index) => send(path, body(index))), '/s');

const memory: number[] = [];
for (let tenth = 0; tenth < 10; tenth++) {
  await perSecond(REQUESTS / 10, ask(true));
  memory.push(Number(/^process_resident_memory_bytes (\d+)/m.exec(await send('/metrics'))?.[1]) / 2 ** 20);
}
await stop();
row(`memory through ${REQUESTS} secure queries, highest`, Math.max(...memory), 'MB', { atMost: 500 });
row('memory, the last three tenths to the first three', median(memory.slice(-3)) / median(memory.slice(0, 3)), 'x', {
  atMost: 1.25,
});

const [small, large] = [await queryTimeOver(10_000), await queryTimeOver(100_000)];
row('a query over 10,000 documents', small, 'ms');
row('a query over 100,000 documents', large, 'ms');
row('100,000 to 10,000 documents', large / small, 'x', { atMost: 3 });
