import { remembered } from '../../../core/collections.ts';
import { runKnownAgent } from '../actions/agents.ts';
import { cacheHoldsReply } from '../actions/caches.ts';
import { unseenWorkflow } from '../agents/unseen.ts';
import { RUN } from '../runner/acts.ts';
import {
  EVENT_PATH,
  evaluateMapping,
  evaluateStrings,
  githubContext,
  jobToken,
  RUNNER,
  secretsContext,
  withDefaults,
} from '../runner/contexts.ts';
import { Files } from '../runner/files.ts';
import { type Approval, type Job, noteVersion, type Run, Step } from '../runner/state.ts';
import { DEFAULT_SCOPES, writeScopes } from '../syntax/permissions.ts';
import type { Place } from '../syntax/place.ts';
import type { Repository } from '../syntax/repository.ts';
import type { JobDefinition } from '../syntax/workflow.ts';
import { type Mapping, mapping, type Workflow } from '../syntax/workflow.ts';
import type { Scope } from '../values/expression.ts';
import { isSecret, type SecretTaint, union } from '../values/taint.ts';
import { condition, interpolate } from '../values/template.ts';
import {
  all,
  any,
  asString,
  exact,
  fieldOf,
  fromData,
  fromTruth,
  join,
  joinAll,
  NULL,
  oneOf,
  recordOf,
  type Truth,
  UNKNOWN,
  unknown,
  type Value,
} from '../values/value.ts';
import { handsOn, sliceOf } from './slice.ts';
import { runSteps } from './steps.ts';

const MAX_CALL_DEPTH = 10;
const MAX_TEXTS = 64;
const FIXED_CONTEXTS = new Map([
  ['runner', RUNNER],
  ['always', fromTruth(true)],
  ['cancelled', fromTruth(false)],
]);

/** How a workflow was started: by the event, or by a job of another workflow. */
export interface Invocation {
  inputs: Value;
  /** The repository that it is written in. */
  repository: Repository;
  caller?: Job;
  /** What its caller hands over, unless that is all of them. */
  secrets?: ReadonlyMap<string, Value>;
}

interface Outcome {
  ran: Truth;
  fails: boolean;
  outputs: Value;
  approval?: Approval;
}

const succeeded = ({ ran, fails }: Outcome): Truth => (fails ? false : ran);

function outcomeContext({ ran, fails, outputs }: Outcome): Value {
  const results = [...(ran ? [] : ['skipped']), ...(ran === false ? [] : fails ? ['failure'] : ['success', 'failure'])];
  return recordOf(
    new Map([
      ['result', oneOf(results)],
      ['outputs', ran ? outputs : join(outputs, NULL)],
    ]),
  );
}

const secretReferences = new WeakMap<object, string[]>();

/** The expressions by which a part of a workflow refers to secrets. */
function secretsNamedIn(node: Mapping): string[] {
  const known = secretReferences.get(node);
  if (known) return known;
  const expressions =
    JSON.stringify(node)
      .match(/\$\{\{.*?\}\}/g)
      ?.join(' ') ?? '';
  const found = [...new Set(expressions.match(/(?<![\w.-])secrets(?:\.[\w-]+|(?=[[)]))/g))];
  secretReferences.set(node, found);
  return found;
}

function jobSecrets(
  { workflow, node, place }: Job,
  secrets: Value,
  isolation: Job['isolation'],
): readonly SecretTaint[] {
  const from = (holder: Mapping, where: Place): SecretTaint[] =>
    secretsNamedIn(holder).flatMap((written) => {
      const value = written === 'secrets' ? secrets : fieldOf(secrets, written.slice('secrets.'.length));
      return value.taints.filter(isSecret).map((taint) => ({ ...taint, place: taint.place ?? where.at(written) }));
    });
  let [own, shared] = [node, mapping(workflow.top.env)];
  // Without root, code cannot read the relay's memory or the runner's.
  if (isolation.droppedSudo && isolation.closedDocker) {
    own = { ...node, steps: (node.steps as Mapping[]).filter((step) => !isolation.past.includes(step)) };
    shared = Object.fromEntries(Object.entries(shared).filter(([name]) => !(name in mapping(node.env))));
  }
  const taints = union(from(own, place), from(shared, workflow.place.child('env')));
  return taints.filter(({ isJobToken }) => !isJobToken);
}

function scopesOf(run: Run, workflow: Workflow, node: Mapping, caller: Job | undefined): readonly string[] {
  const own = writeScopes(node.permissions) ?? writeScopes(workflow.top.permissions);
  if (caller) return own?.filter((scope) => caller.scopes.includes(scope)) ?? caller.scopes;
  return own ?? writeScopes(run.repository.settings.permissions) ?? DEFAULT_SCOPES;
}

/** Each key of the matrix, as any of its values. */
function matrixOf(node: Mapping, scope: Scope, place: Place): Value {
  const { matrix } = mapping(node.strategy);
  if (typeof matrix === 'string') return unknown(interpolate(matrix, scope, place).taints);
  const values = new Map<string, Value[]>();
  const { include, exclude: _, ...axes } = mapping(matrix);
  const extra = Array.isArray(include) ? include : [];
  const read = (data: unknown): Value => fromData(data, (leaf) => interpolate(leaf, scope, place));
  for (const [key, axis] of Object.entries(axes))
    values.set(key, Array.isArray(axis) ? axis.map(read) : [unknown(read(axis).taints)]);
  for (const [key, value] of extra.flatMap((entry) => Object.entries(mapping(entry))))
    remembered(values, key, () => []).push(read(value));
  const other = typeof include === 'string' ? unknown(read(include).taints) : NULL;
  return recordOf(new Map([...values].map(([key, list]) => [key, joinAll(list)])), () => other);
}

function approvalOf({ run, node, place }: Job, scope: Scope): Approval | undefined {
  const written = typeof node.environment === 'string' ? node.environment : mapping(node.environment).name;
  const environment = exact(interpolate(written, scope, place.child('environment')));
  if (!environment) return undefined;
  const { environments = {} } = run.repository.settings;
  const setting = Object.entries(environments).find(([name]) => name.toLowerCase() === environment.toLowerCase());
  if (!setting) run.notes.add(`The environment ${environment} has no required reviewers (repository.environments).`);
  return setting?.[1].reviewers
    ? { name: `the reviewers of ${environment}`, place: place.child('environment') }
    : undefined;
}

type Ending = Pick<Outcome, 'fails' | 'outputs'>;

const summaryOf = (values: Iterable<[string, Value]>): unknown[] =>
  Array.from(values, ([name, { text, taints }]) => [name, text, taints.map(({ key }) => key)]);

/** An input that has had many texts is unknown from then on, but for its taints. This bounds how often a callee runs. */
function widened({ inputs, job }: Step, callee: string): Step['inputs'] {
  return new Map(
    Array.from(inputs, ([name, value]) => {
      const texts = remembered(job.run.inputTexts, `${callee} ${name}`, () => new Set<string>());
      if (texts.size < MAX_TEXTS) texts.add(value.text);
      if (texts.has(value.text)) return [name, value];
      job.run.notes.add(
        `The input ${name} of a reusable workflow has over ${MAX_TEXTS} values, and the others grant nothing more.`,
      );
      return [name, unknown(value.taints)];
    }),
  );
}

function callWorkflow(job: Job, scope: Scope, how: Invocation): Ending {
  const { run, node, place } = job;
  const secrets = new Map(evaluateMapping(node.secrets, scope, place.child('secrets')));
  const step = new Step({ job, node, place, scope, env: secrets, callers: [], home: how.repository });
  const used = step.known ? undefined : how.repository.resolve(String(node.uses), job.workflow.file);
  const callee = used?.repository.workflow(used.path);
  if (!used || !callee) {
    if (step.known?.kind === 'agent') runKnownAgent(step);
    else unseenWorkflow(step);
    run.scenario.dependsOnActor ||= step.fails;
    return { fails: step.fails, outputs: recordOf(step.outputs, step.otherOutputs) };
  }
  if (job.trail.length > MAX_CALL_DEPTH) {
    const message = `Reusable workflows nest over ${MAX_CALL_DEPTH} deep here, or call themselves. Remove the loop.`;
    throw place.document.file.error('ERR_TOO_LARGE', place.child('uses').range().start, message);
  }
  noteVersion(step);
  const passed = node.secrets === 'inherit' ? how.secrets : secrets;
  const inputs = widened(step, `${callee.file.path} ${job.trail[0]}`);
  // Under one job of the first workflow, calls that are given the same run once, so that a fan-out takes linear time.
  const key = JSON.stringify([
    callee.file.path,
    job.trail[0],
    job.scopes,
    job.approval?.name,
    summaryOf(inputs),
    passed && summaryOf(passed),
    Array.from(run.artifacts.values(), summaryOf),
  ]);
  return remembered(run.called, key, () =>
    runCallee(step, inputs, callee, { ...how, repository: used.repository, secrets: passed }),
  );
}

function runCallee({ job, scope }: Step, inputs: Step['inputs'], callee: Workflow, how: Invocation): Ending {
  job.run.spend(2_000);
  const declared = callee.triggers.get('workflow_call') ?? {};
  const declaredAt = callee.place.child('on', 'workflow_call');
  const outcomes = runJobs(job.run, callee, {
    ...how,
    caller: job,
    inputs: recordOf(withDefaults(declared.inputs, inputs, scope, declaredAt.child('inputs'))),
  });
  const jobs = recordOf(new Map([...outcomes].map(([id, outcome]) => [id, outcomeContext(outcome)])));
  const outputs = Object.entries(mapping(declared.outputs)).map(([name, output]): [string, Value] => [
    name,
    asString(
      interpolate(
        mapping(output).value,
        (context) => (context === 'jobs' ? jobs : scope(context)),
        declaredAt.child('outputs', name),
      ),
    ),
  ]);
  return { fails: [...outcomes.values()].some(({ ran, fails }) => ran && fails), outputs: recordOf(new Map(outputs)) };
}

/** An agent that runs code can set the job's variables, and the outputs of its own step and of all later ones. */
function withForged(job: Job, outputs: Iterable<readonly [string, Value]>): Map<string, Value> {
  // With a privilege, that code is the finding already.
  const call = job.run.calls.find(
    ({ step, tools, outlets }) =>
      step.job === job &&
      (tools.some(({ act, privilege }) => act === RUN && !privilege) ||
        outlets.some((outlet) => outlet.kind === 'code' && outlet.step.job === job && !outlet.privilege)),
  );
  if (!call) return new Map(outputs);
  const steps = job.node.steps as Mapping[];
  const later = steps.slice(steps.indexOf((call.step.callers[0] ?? call.step).node));
  const marks = ['env.', ...later.map(({ id }) => `steps.${id}.outputs`)];
  const isForged = (name: string): boolean =>
    marks.some((mark) => String(mapping(job.node.outputs)[name]).includes(mark));
  return new Map(Array.from(outputs, ([name, value]) => [name, isForged(name) ? join(value, unknown([call])) : value]));
}

function runJob(
  run: Run,
  workflow: Workflow,
  { id, node, place, steps }: JobDefinition,
  needs: Map<string, Outcome>,
  how: Invocation,
): Outcome {
  const { caller } = how;
  const earlier = [...needs.values()];
  const scopes = scopesOf(run, workflow, node, caller);
  const token = jobToken(scopes);
  const secrets = secretsContext(token, how.secrets && recordOf(how.secrets));
  const contexts = new Map<string, Value>();
  const contextOf = (name: string): Value => {
    if (name === 'github') return githubContext(run, token);
    if (name === 'needs')
      return recordOf(new Map([...needs].map(([need, outcome]) => [need, outcomeContext(outcome)])));
    if (name === 'success') return fromTruth(all(earlier.map(succeeded)));
    if (name === 'failure') return fromTruth(any(earlier.map(({ ran, fails }) => ran && (fails || undefined))));
    return name === 'secrets' ? secrets : name === 'inputs' ? how.inputs : (FIXED_CONTEXTS.get(name) ?? UNKNOWN);
  };
  const scope: Scope = (name) => contexts.get(name) ?? remembered(contexts, name, () => contextOf(name));
  const ran = run.scenario.isForced ? undefined : condition(node.if, scope, place.child('if'));
  run.hasSkipped ||= ran === false;
  if (ran === false) return { ran, fails: false, outputs: NULL };
  if (node.strategy) contexts.set('matrix', matrixOf(node, scope, place.child('strategy')));
  const job: Job = {
    run,
    workflow,
    node,
    place,
    trail: [...(caller?.trail ?? []), id],
    entry: caller?.entry ?? { node, place },
    scopes,
    secrets: () => jobSecrets(job, secrets, job.isolation),
    guardedSecrets: () => (job.isolation.closedDocker ? jobSecrets(job, secrets, { past: [] }) : []),
    isolation: { past: [] },
    files: new Files(run.repository),
    exported: new Map(),
    committed: [],
    fetched: [],
    atEnd: [],
  };
  job.files.write(EVENT_PATH, run.event);
  // A job that runs whatever became of those it needs does not wait for their approval to be given.
  const waits = !/always\(|cancelled\(|failure\(/.test(String(node.if));
  job.approval =
    approvalOf(job, scope) ?? caller?.approval ?? earlier.find(({ approval }) => approval && waits)?.approval;
  if (typeof node.uses === 'string') return { ran, approval: job.approval, ...callWorkflow(job, scope, how) };

  const env = new Map(evaluateStrings(workflow.top.env, scope, workflow.place.child('env')));
  contexts.set('env', recordOf(env));
  for (const [name, value] of evaluateStrings(node.env, scope, place.child('env'))) env.set(name, value);
  contexts.set('env', recordOf(env));
  const end = runSteps(steps, { job, scope, env, callers: [], home: how.repository });
  for (const finish of end.fails ? [] : job.atEnd) finish();
  const outputs = withForged(job, evaluateStrings(node.outputs, end.scope, place.child('outputs')));
  for (const value of outputs.values()) run.outputs.push(value);
  const fails = end.fails && node['continue-on-error'] !== true;
  return { ran, fails, outputs: recordOf(outputs), approval: job.approval };
}

export function runJobs(run: Run, workflow: Workflow, how: Invocation): Map<string, Outcome> {
  const outcomes = new Map<string, Outcome>();
  // A reply may come in from a caller, an earlier run or a cache, and then any job can matter.
  const isAlone = !how.caller && !run.earlierArtifacts && !cacheHoldsReply(run.repository);
  const slice = isAlone ? sliceOf(how.repository, workflow) : undefined;
  const outcomeOf = (id: string): Outcome =>
    remembered(outcomes, id, () => {
      const job = workflow.jobs.get(id) as JobDefinition;
      run.spend(10);
      return runJob(run, workflow, job, new Map(job.needs.map((need) => [need, outcomeOf(need)])), how);
    });
  for (const id of workflow.jobs.keys())
    if (!slice || slice.toLlm.has(id) || (slice.afterLlm.has(id) && handsOn(run))) outcomeOf(id);
  return outcomes;
}
