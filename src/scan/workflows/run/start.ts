import { payload } from '../events/payload.ts';
import { type Scenario, scenarioFor, scenariosOf } from '../events/scenario.ts';
import type { LlmCall } from '../runner/call.ts';
import type { Run } from '../runner/state.ts';
import { AGENT_NAME } from '../syntax/hints.ts';
import type { Repository } from '../syntax/repository.ts';
import { mapping, type Workflow } from '../syntax/workflow.ts';
import { textTaint } from '../values/taint.ts';
import { HOLE, NULL, recordOf, type Value } from '../values/value.ts';
import { runJobs } from './jobs.ts';

const MAX_WORK = 10_000_000;
const WORK_PER_CHARACTER = 100;
const MAX_CHAIN = 3;

/** What a person or an unseen caller passes in. A default shows what kind of text to expect. */
function inputsOf(workflow: Workflow, { event, by }: Scenario): Value {
  if (event !== 'workflow_dispatch' && event !== 'workflow_call') return NULL;
  const inputs = Object.entries(mapping(workflow.triggers.get(event)?.inputs)).map(([name, input]): [string, Value] => {
    const { type = 'string', default: usual = '' } = mapping(input);
    const taint = textTaint(`inputs.${name}`, `the input ${name}`, by === 'caller' ? 'unknown' : 'staff');
    return [name, { text: usual === '' ? HOLE : String(usual), taints: type === 'string' ? [taint] : [] }];
  });
  return recordOf(new Map(inputs));
}

function start(
  repository: Repository,
  workflow: Workflow,
  scenario: Scenario,
  chain: readonly Run[],
  misread: Run['misread'] = new Set(),
): Run {
  const inputs = inputsOf(workflow, scenario);
  let work = 0;
  const run: Run = {
    repository,
    workflow,
    scenario,
    event: payload(scenario, inputs, repository),
    artifacts: new Map(),
    earlierArtifacts: chain.at(-1)?.artifacts,
    outputs: [],
    calls: [],
    called: new Map(),
    inputTexts: new Map(),
    failed: new Set(),
    misread,
    hasSkipped: false,
    notes: new Set(),
    spend: (more) => {
      work += more;
      if (work > MAX_WORK + WORK_PER_CHARACTER * workflow.file.text.length)
        throw workflow.file.error(
          'ERR_TOO_LARGE',
          0,
          'This workflow has too many steps and branches to follow. Split it.',
        );
    },
  };
  if (
    scenario.event === 'pull_request_target' &&
    scenario.actions?.includes('synchronize') &&
    workflow.file.text.includes('labels.*.name')
  )
    run.notes.add(
      'A label on a pull request stands for its later commits too, though staff saw only the earlier ones.',
    );
  try {
    runJobs(run, workflow, { inputs, repository });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    run.spend(Number.POSITIVE_INFINITY);
  }
  // A reply that leaves in an artifact is followed into the workflows that run afterwards.
  if (run.artifacts.size > 0 && chain.length < MAX_CHAIN && [run, ...chain].some(({ calls }) => calls.length > 0)) {
    const after: Scenario = {
      ...scenario,
      ...scenarioFor(repository, 'workflow_run', scenario.by),
      actions: undefined,
      upstream: [scenario.event],
    };
    for (const follower of repository.followers(workflow))
      for (const call of start(repository, follower, after, [...chain, run]).calls) run.calls.push(call);
  }
  return run;
}

/** Runs a workflow in every way that it can start, and gives each call to a model that may happen. */
export function llmCallsOf(repository: Repository, workflow: Workflow, isCalledHere: boolean): LlmCall[] {
  const scenarios = scenariosOf(workflow, repository, isCalledHere);
  const runAll = (misread?: Run['misread']): Run[] =>
    scenarios.flatMap((scenario) => {
      // Staff run just the same steps as an outsider, unless something told the two apart.
      const outsiders = scenarios.filter(({ event, by }) => event === scenario.event && by === 'outsider');
      const isCovered =
        scenario.by === 'staff' && outsiders.length > 0 && !outsiders.some(({ dependsOnActor }) => dependsOnActor);
      return isCovered ? [] : start(repository, workflow, scenario, [], misread);
    });
  const runs = runAll();
  // Nobody keeps a script that fails however its workflow starts. It has been misread, and must hide no later step.
  const misread = new Set(
    [...(runs[0]?.failed ?? [])].filter(
      (node) => /\$/.test(String(node.run)) && runs.every(({ failed }) => failed.has(node)),
    ),
  );
  const calls = (misread.size > 0 ? runAll(misread) : runs).flatMap((run) => run.calls);
  // An agent that is switched off is still shown, as one that staff can switch on.
  const last = scenarios.at(-1);
  const ranAll = last?.by === 'staff' && runs.some(({ scenario, hasSkipped }) => scenario === last && !hasSkipped);
  const mayBeOff =
    calls.length === 0 && last && !ranAll && /\bif"?:/.test(workflow.file.text) && AGENT_NAME.test(workflow.file.text);
  return mayBeOff
    ? start(repository, workflow, { ...scenarioFor(repository, last.event, 'staff'), isForced: true }, []).calls
    : calls;
}
