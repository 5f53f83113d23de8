import { events } from '../../../knowledge/workflows/index.ts';
import type { Repository } from '../syntax/repository.ts';
import { strings, type Workflow } from '../syntax/workflow.ts';

/** One way in which a workflow starts. */
export interface Scenario {
  event: string;
  /** `caller` is a workflow in another repository, or an event, of which nothing is known. */
  by: 'outsider' | 'staff' | 'clock' | 'caller';
  /** The objects of the event that outsiders may have written. The last one is what the actor made. */
  objects: readonly string[];
  /** The activity types, when they are known. */
  actions?: readonly string[];
  /** The outsider's `author_association`s. */
  associations?: readonly string[];
  /** The labels that the issue or pull request may carry, when an outsider cannot have others. */
  labels?: readonly string[];
  /** A bot that an outsider has made the actor. */
  bot?: string;
  /** For `workflow_run`: the events that may have started the earlier run. */
  upstream?: readonly string[];
  /** Set during the run, once anything has looked at who started it or has stopped it. */
  dependsOnActor?: boolean;
  /** Every job and step runs, whatever its condition. */
  isForced?: boolean;
}

const ASSOCIATIONS = ['NONE', 'CONTRIBUTOR', 'FIRST_TIME_CONTRIBUTOR', 'FIRST_TIMER'];
const MAX_CHAIN = 3;

export const scenarioFor = ({ packs }: Repository, event: string, by: Scenario['by']): Scenario => ({
  event,
  by,
  objects: events(packs).byName.get(event)?.objects ?? [],
});

/** What anyone can cause. Opening a pull request asks its code owners for a review. */
function openTypes(repository: Repository, event: string): readonly string[] | undefined {
  if (repository.settings.blockedEvents?.includes(event)) return undefined;
  const types = events(repository.packs).byName.get(event)?.openTypes;
  const hasOwners =
    event === 'pull_request_target' &&
    ['.github/', '', 'docs/'].some((folder) => repository.read(`${folder}CODEOWNERS`));
  return hasOwners ? [...(types ?? []), 'review_requested'] : types;
}

function typesOf(workflow: Workflow, event: string): string[] | undefined {
  const types = strings(workflow.triggers.get(event)?.types);
  if (types.length > 0) return types;
  return /^pull_request(?:_target)?$/.test(event) ? ['opened', 'synchronize', 'reopened'] : undefined;
}

/** The events by which an outsider can start a run that this workflow follows. */
function outsiderUpstream(workflow: Workflow, repository: Repository, depth: number): string[] {
  const names = strings(workflow.triggers.get('workflow_run')?.workflows);
  // A workflow that is not here is taken for a check of pull requests, unless this one expects more.
  const unseen = [
    'pull_request',
    'pull_request_target',
    ...(workflow.file.text.match(/(?<=')issue(?:s|_comment)(?=')/g) ?? []),
  ];
  const absent = names.find((name) => repository.named(name).length === 0);
  if (absent && depth === 0)
    repository.facts.assume(
      `Outsiders can start the workflow "${absent}", which ${workflow.file.path} follows and which is not among those checked.`,
    );
  if (names.length === 0 || absent) return unseen;
  const startsIt = (earlier: Workflow, event: string): boolean =>
    event === 'pull_request' || outsiderScenarios(earlier, event, repository, depth + 1).length > 0;
  const events = names
    .flatMap((name) => repository.named(name))
    .flatMap((earlier) => [...earlier.triggers.keys()].filter((event) => startsIt(earlier, event)));
  return [...new Set(events)];
}

function outsiderScenarios(workflow: Workflow, event: string, repository: Repository, depth = 0): Scenario[] {
  const base: Scenario = { associations: ASSOCIATIONS, ...scenarioFor(repository, event, 'outsider') };
  if (event === 'workflow_run') {
    const upstream = depth < MAX_CHAIN ? outsiderUpstream(workflow, repository, depth) : [];
    // A pull request brings a fork's code, and the other events bring text alone.
    return [true, false]
      .map((isPull) => ({
        ...base,
        upstream: upstream.filter((name) => /^pull_request(?:_target)?$/.test(name) === isPull),
      }))
      .filter((scenario) => scenario.upstream.length > 0);
  }
  const possible = openTypes(repository, event);
  if (!possible) return [];
  const types = typesOf(workflow, event);
  const actions = possible.filter((action) => !types || types.includes(action));
  if (event === 'pull_request_target') base.labels = [];
  const scenarios = actions.length > 0 || possible.length === 0 ? [{ actions, ...base }] : [];
  if (event !== 'issues') return scenarios;
  // A workflow that starts for new issues alone and tests a label expects a form, which may be the organisation's.
  const awaitsLabel = !types || types.includes('labeled');
  const expectsForm = types?.join() === 'opened' && repository.formLabels().length === 0;
  const labels = expectsForm ? undefined : repository.formLabels();
  if (awaitsLabel && labels?.length) scenarios.push({ ...base, actions: ['labeled'] });
  return scenarios.map((scenario) => Object.assign(scenario, { labels }));
}

/** Splits a scenario where one condition may test the same thing twice, so that the two tests agree. */
function refine(scenario: Scenario, text: string): Scenario[] {
  let split = [scenario];
  if (/author_association\s*!=/.test(text))
    split = ASSOCIATIONS.map((association) => ({ ...scenario, associations: [association] }));
  const { actions = [] } = scenario;
  if (actions.length > 1 && /(?:event|payload)\.action\b/.test(text))
    split = split.flatMap((each) => actions.map((action) => ({ ...each, actions: [action] })));
  const bot = /\bactor\s*==\s*'+((?:dependabot|renovate)\[bot\])/.exec(text)?.[1];
  return bot && /^(?:pull_request_target|workflow_run)$/.test(scenario.event)
    ? [...split, { ...scenario, bot }]
    : split;
}

export function scenariosOf(workflow: Workflow, repository: Repository, isCalledHere: boolean): Scenario[] {
  const { private: isPrivate } = repository.settings;
  return [...workflow.triggers.keys()].flatMap((event): Scenario[] => {
    if (event === 'workflow_call' && isCalledHere) return [];
    if (event === 'workflow_call' || !events(repository.packs).byName.has(event))
      return [scenarioFor(repository, event, isPrivate ? 'staff' : 'caller')];
    if (event === 'schedule') return [scenarioFor(repository, event, isPrivate ? 'staff' : 'clock')];
    const open = isPrivate ? [] : outsiderScenarios(workflow, event, repository);
    return [
      ...open.flatMap((scenario) => refine(scenario, workflow.file.text)),
      { actions: typesOf(workflow, event), ...scenarioFor(repository, event, 'staff') },
    ];
  });
}

/** Who decides which issues, comments and forks a run gets to see. */
export const writersIn = ({ by }: Scenario): 'anyone' | 'staff' | 'unknown' =>
  by === 'staff' ? 'staff' : by === 'caller' ? 'unknown' : 'anyone';

/** Whether an outsider's run is about a pull request from a branch of the repository, which staff wrote. */
export const isOnOwnBranch = ({ event, by }: Scenario): boolean =>
  by === 'outsider' && event.startsWith('pull_request_review');

/** Whether the run is about a pull request from an outsider's fork. */
export const isOnFork = ({ event, by, upstream = [] }: Scenario): boolean =>
  by === 'outsider' && [event, ...upstream].some((name) => /^pull_request(?:_target)?$/.test(name));
