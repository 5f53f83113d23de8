import fc from 'fast-check';

// Seeded, so that a failure repeats. Set FUZZ_SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 1) });
