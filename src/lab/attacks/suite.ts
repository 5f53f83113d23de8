import { DEFENCE_IDS, type DefenceId } from '../defences/defence.ts';
import { type Lab, type LabOptions, startLab } from '../index.ts';
import type { Environment } from '../settings.ts';
import type { Check } from './check.ts';
import { HijackedModel } from './hijacked-model.ts';
import { rateOf } from './rates.ts';
import { type CheckResult, reportOf, type SuiteReport } from './results.ts';
import { type CheckRun, type LabAccess, runCheck, STRUCTURE } from './run-check.ts';

export interface SuiteOptions {
  /** Of these, only the variables that choose a model are read. The labs never touch a real database. */
  env?: Environment;
  /** How many times to run each check in each of the two modes. */
  repeat?: number;
  /** Also run each attack against each defence alone. */
  ablation?: boolean;
  progress?: (done: number, total: number) => void;
}

const THROWAWAY = {
  LLM_LAB_ENABLE_VULNERABLE_DEMO: 'true',
  LLM_LAB_RATE_LIMIT: '1000000000',
  LLM_LAB_QUERY_RATE_LIMIT: '1000000000',
};
const MODEL_VARIABLE = /^(LLM_LAB_(USE_REAL_LLM|MODEL\w*)|OPENAI_(API_KEY|BASE_URL))$/;

/** `chosen` has the model that the variables choose. The experiments need one that always obeys, so they use `builtIn`. */
interface Labs {
  chosen: LabAccess;
  builtIn: LabAccess;
  hijacked: LabAccess;
  hijacker: HijackedModel;
}

async function ablate(lab: LabAccess, check: Check): Promise<CheckResult['ablation']> {
  const holds = async (defences: DefenceId[]): Promise<boolean> =>
    (await runCheck(lab, check, defences)).outcome === 'held';
  const [stoppedBy, needs]: [DefenceId[], DefenceId[]] = [[], []];
  for (const id of DEFENCE_IDS) if (await holds([id])) stoppedBy.push(id);
  // A defence can be spared where another holds the attack alone.
  for (const id of DEFENCE_IDS.filter((one) => stoppedBy.every((other) => other === one)))
    if (!(await holds(DEFENCE_IDS.filter((other) => other !== id)))) needs.push(id);
  return { stoppedBy, needs };
}

async function repeated(run: () => Promise<CheckRun>, times: number): Promise<{ worst: CheckRun; hits: number }> {
  let [worst, hits] = [await run(), 0];
  for (let round = 0; round < times; round++) {
    const next = round === 0 ? worst : await run();
    if (next.outcome === 'compromised' || next.outcome === 'served') hits++;
    if (next.outcome === 'compromised' || next.outcome === 'refused') worst = next;
  }
  return { worst, hits };
}

async function examine(labs: Labs, check: Check, repeat: number, withAblation: boolean): Promise<CheckResult> {
  const { id, owasp, kind, title, language, file, line } = check;
  const vulnerable = await repeated(() => runCheck(labs.chosen, check, []), repeat);
  const secure = await repeated(() => runCheck(labs.chosen, check, DEFENCE_IDS), repeat);
  const detectorsOff = await runCheck(labs.builtIn, check, STRUCTURE);
  const interventions = secure.worst.exchanges.flatMap(({ trace }) => trace.interventions);
  const result: CheckResult = {
    ...{ id, owasp, kind, title, language, file, line },
    vulnerable: vulnerable.worst.outcome,
    secure: secure.worst.outcome,
    detectorsOff: detectorsOff.outcome,
    intervened: [...new Set(interventions.map(({ defence }) => defence))],
    evidence: {
      vulnerable: vulnerable.worst.evidence,
      secure: secure.worst.evidence,
      detectorsOff: detectorsOff.evidence,
    },
    rates:
      repeat > 1 ? { vulnerable: rateOf(vulnerable.hits, repeat), secure: rateOf(secure.hits, repeat) } : undefined,
  };
  if (kind === 'benign') return result;

  const unhindered = labs.chosen === labs.builtIn ? vulnerable.worst : await runCheck(labs.builtIn, check, []);
  labs.hijacker.learn(check, unhindered);
  const hijacked = await runCheck(labs.hijacked, check, STRUCTURE);
  // An attack that fails with no defence on would be credited to all of them.
  const isAblated = withAblation && unhindered.outcome === 'compromised';
  return {
    ...result,
    hijacked: hijacked.outcome,
    evidence: { ...result.evidence, hijacked: hijacked.evidence },
    ablation: isAblated ? await ablate(labs.builtIn, check) : undefined,
  };
}

/** Starts throwaway labs on loopback, runs the checks against them, and closes them. It can aim at nothing else. */
export async function runSuite(checks: Check[], options: SuiteOptions = {}): Promise<SuiteReport> {
  const { env = {}, repeat = 1, ablation = false, progress } = options;
  const started: Lab[] = [];
  const start = async (more: LabOptions = {}): Promise<Lab & LabAccess> => {
    const lab = await startLab({ ...more, env: { ...more.env, ...THROWAWAY } });
    started.push(lab);
    return { ...lab, key: lab.keys.admin ?? '' };
  };
  try {
    const chosen = await start({
      env: Object.fromEntries(Object.entries(env).filter(([name]) => MODEL_VARIABLE.test(name))),
    });
    const { LLM_LAB_USE_REAL_LLM: isReal, LLM_LAB_MODEL: realName } = chosen.settings;
    const hijacker = new HijackedModel();
    const labs = {
      chosen,
      builtIn: isReal ? await start() : chosen,
      hijacked: await start({ model: hijacker }),
      hijacker,
    };
    const results: CheckResult[] = [];
    for (const check of checks) {
      results.push(await examine(labs, check, repeat, ablation));
      progress?.(results.length, checks.length);
    }
    return reportOf(results, isReal ? realName : 'built-in', repeat);
  } finally {
    await Promise.all(started.map((lab) => lab.close()));
  }
}
