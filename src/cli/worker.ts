import { helpWith } from '../files/threads.ts';

// The entry of a worker thread: every task that `shareWork` may name.
void helpWith({
  workflows: async (setup) => (await import('../scan/workflows/reader.ts')).startInWorker(setup),
});
