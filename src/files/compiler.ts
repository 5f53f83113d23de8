type Flag = [name: string, usual: number, sparing: number];

/** By V8's major version, since it complains of a flag that it does not know. */
const FLAGS: Record<string, Flag[] | undefined> = {
  11: [
    ['interrupt-budget', 67_584, 1_500_000],
    ['wasm-tiering-budget', 1_800_000, 2_000_000_000],
  ],
  12: [['invocation-count-for-turbofan', 3000, 50_000]],
  13: [
    ['invocation-count-for-turbofan', 3000, 100_000],
    ['invocation-count-for-maglev', 400, 10_000],
  ],
};

const majorVersion = (): number => Number.parseInt(process.versions.v8, 10);

const setFlag = (name: string, value: number): void =>
  process.getBuiltinModule('node:v8').setFlagsFromString(`--${name}=${value}`);

let isSparing = false;
let ownsProcess = false;

/** V8's flags hold for the whole process, so they are left alone in a program that merely imports edgecut. */
export function allowTuning(): void {
  ownsProcess = true;
}

/**
 * Has V8 optimise only code that is very hot, or go back to its usual ways. Reading workflows runs many functions a few
 * thousand times each, and optimising them all takes a third of the CPU time, on a core that a worker could use. The
 * same goes for a grammar that parses a few files.
 */
export function optimiseSparingly(wanted: boolean): void {
  if (!ownsProcess || wanted === isSparing) return;
  isSparing = wanted;
  for (const [name, usual, sparing] of FLAGS[majorVersion()] ?? []) setFlag(name, wanted ? sparing : usual);
}

/** The analysis of source code is wide, so it gains more from being optimised soon than from deep inlining. */
export function inlineSparingly(): void {
  if (ownsProcess && FLAGS[majorVersion()]) setFlag('max-inlined-bytecode-size-cumulative', 100);
}

/** Left alone, V8 lets the heap grow to several times what is in use before it collects. */
export function collectOften(): void {
  if (ownsProcess && FLAGS[majorVersion()]) setFlag('heap-growing-percent', 15);
}
