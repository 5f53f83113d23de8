/** By V8's major version, since it complains of a flag that it does not know. */
const FLAGS: Record<string, string[] | undefined> = {
  11: ['--interrupt-budget=1500000'],
  12: ['--invocation-count-for-turbofan=50000'],
  13: ['--invocation-count-for-turbofan=100000', '--invocation-count-for-maglev=10000'],
};

let isDone = false;

/**
 * Has V8 optimise only code that is very hot. A scan runs many functions a few thousand times each, and optimising them
 * all takes a third of its CPU time, on a core that a worker thread could use.
 */
export function optimiseLess(): void {
  if (isDone) return;
  isDone = true;
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const flag of FLAGS[Number.parseInt(process.versions.v8, 10)] ?? []) setFlagsFromString(flag);
}
