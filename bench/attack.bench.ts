import { CLI, row, timeNode } from './harness.ts';

const MOST_MB = 500;
const options = { runs: 1, statuses: [0], env: { LLM_LAB_USE_REAL_LLM: 'false' } };

const suite = timeNode([CLI, 'attack'], options);
row('attack: both modes, detectors off and hijacked model', suite.ms / 1000, 's', { atMost: 30 });
row('attack, peak memory', suite.peakMb, 'MB', { atMost: MOST_MB });

const ablation = timeNode([CLI, 'attack', '--ablation'], options);
row('attack --ablation', ablation.ms / 1000, 's');
row('attack --ablation, peak memory', ablation.peakMb, 'MB', { atMost: MOST_MB });
