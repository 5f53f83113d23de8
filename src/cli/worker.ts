import { helpWith } from '../files/threads.ts';

// The entry of a worker thread: every task that `shareWork` may name.
void helpWith({
  source: async (setup) => (await import('../code/syntax/grammars.ts')).startParsing(setup),
  survey: async (setup) => (await import('../scan/source/survey.ts')).startInWorker(setup),
  workflows: async (setup) => (await import('../scan/workflows/reader.ts')).startInWorker(setup),
});
