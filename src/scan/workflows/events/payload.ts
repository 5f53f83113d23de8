import { remembered } from '../../../core/collections.ts';
import type { Packs } from '../../../knowledge/packs/section.ts';
import { eventFields, events } from '../../../knowledge/workflows/index.ts';
import type { Repository } from '../syntax/repository.ts';
import { asPointer, type Taint, type TextTaint, textTaint } from '../values/taint.ts';
import {
  HOLE,
  INSIDER,
  listOf,
  literal,
  NULL,
  oneOf,
  recordOf,
  STRANGER,
  UNKNOWN,
  type Value,
} from '../values/value.ts';
import { isOnFork, isOnOwnBranch, type Scenario, writersIn } from './scenario.ts';

const FORK = /^(?:pull_request\.head\.repo|workflow_run\.head_repository)(?:\.|$)/;
const PERSON = /^(?:sender|(\w+)\.user|workflow_run\.(?:triggering_)?actor)\.(?:login|id)$/;

const NOUNS: Record<string, string> = {
  pull_request: 'pull request',
  number: 'pull request',
  workflow_run: 'earlier run',
  head_commit: 'commit',
  commits: 'commit',
  pages: 'wiki page',
  forkee: 'fork',
  changes: 'edit',
};

/** All that the actor's event is about, for an agent that reads it whole. */
export function eventTaint(scenario: Scenario): TextTaint {
  const object = scenario.objects.at(-1) ?? 'event';
  return textTaint(object, `the ${NOUNS[object] ?? object}`, writersIn(scenario));
}

export const hasThread = ({ objects, by }: Scenario): boolean => by === 'caller' || objects.length > 0;

function findTaints(path: string, scenario: Scenario, packs: Packs): readonly Taint[] {
  const [object = '', ...rest] = path.split('.');
  if (!events(packs).objects.has(object) && object !== 'changes') return [];
  const holds =
    eventFields(packs)(path.replace(/\.(?:\*|\d+)(?=\.|$)/g, '.item'))?.holds ?? (rest[0] ? 'staff' : 'object');
  if (holds === 'staff') return [];
  const noun = `the ${NOUNS[object] ?? object}`;
  if (holds === 'pointer') return [asPointer(textTaint(object, noun, writersIn(scenario)))];
  const writers = object === 'pull_request' && isOnOwnBranch(scenario) ? 'staff' : writersIn(scenario);
  if (holds === 'object' || !rest[0]) return [textTaint(object, noun, writers)];
  const part = /(?:ref|head_branch)$/.test(path) ? 'branch name' : rest.at(-1)?.replaceAll('_', ' ');
  return [textTaint(path.replace(/\.(?:\*|\d+)/g, ''), `${noun}'s ${part}`, writers)];
}

/** By what `findTaints` asks of a scenario, and then by path. */
const fieldTaints = new WeakMap<Packs, Map<string, Map<string, readonly Taint[]>>>();

function taintsAt(path: string, scenario: Scenario, packs: Packs): readonly Taint[] {
  if (path === '') return hasThread(scenario) ? [eventTaint(scenario)] : [];
  const byWriters = remembered(fieldTaints, packs, () => new Map());
  const byPath = remembered(byWriters, isOnOwnBranch(scenario) ? 'own branch' : writersIn(scenario), () => new Map());
  return remembered(byPath, path, () => findTaints(path, scenario, packs));
}

/** The fields by which a condition can tell an outsider from staff. */
function outsiderField(path: string, scenario: Scenario, packs: Packs): Value | undefined {
  const { labels, upstream, associations = [], actions = [] } = scenario;
  const own = scenario.objects.at(-1);
  const person = PERSON.exec(path);
  if (person) {
    if (path.startsWith('sender') && scenario.bot) return literal(scenario.bot);
    return person[1] === undefined || person[1] === own ? literal(STRANGER) : oneOf([STRANGER, INSIDER]);
  }
  if (path === `${own}.author_association`) return oneOf(associations);
  if (path === 'workflow_run.event' && upstream) return oneOf(upstream);
  if (path === 'pull_request.merged' && own === 'pull_request') return literal(false);
  if (path === 'assignee' || (/^requested_(?:reviewer|team)$/.test(path) && !actions.includes('review_requested')))
    return NULL;
  const labelNamed = (name: Value): Value => recordOf(new Map([['name', name]]));
  if (path === 'label') return actions.includes('labeled') ? labelNamed(oneOf(labels ?? [])) : NULL;
  if (path === `${own}.labels` && labels) return listOf(labels.map((label) => labelNamed(oneOf([label, null]))));
  if (path === 'pull_request.head.repo.fork' && isOnOwnBranch(scenario)) return literal(false);
  if (!isOnFork(scenario) || !FORK.test(path)) return undefined;
  if (path.endsWith('.fork')) return literal(true);
  return /\.(?:full_name|id|login|\w*url)$/.test(path)
    ? { ...literal(STRANGER), taints: taintsAt(path, scenario, packs) }
    : undefined;
}

/** `github.event`, or a field of it. */
export function payload(scenario: Scenario, inputs: Value, repository: Repository, path = ''): Value {
  const { event, by, actions, objects } = scenario;
  const { packs, settings } = repository;
  if (path === 'inputs') return event === 'workflow_dispatch' ? inputs : by === 'caller' ? UNKNOWN : NULL;
  if (path === 'action') scenario.dependsOnActor = true;
  if (path === 'action' && actions?.length) return oneOf(actions);
  if (path === 'repository.private' && by === 'outsider') return literal(settings.private ?? false);
  if (events(packs).objects.has(path) && !objects.includes(path) && by !== 'caller' && event !== 'workflow_call')
    return NULL;
  const known = by === 'outsider' ? outsiderField(path, scenario, packs) : undefined;
  if (known) {
    scenario.dependsOnActor = true;
    return known;
  }
  const fields = new Map<string, Value>();
  return {
    text: HOLE,
    taints: taintsAt(path, scenario, packs),
    present: objects.includes(path) || /^[^.]+\.number$/.test(path) || undefined,
    field: (key) =>
      remembered(fields, key, () => payload(scenario, inputs, repository, `${path}${path && '.'}${key.toLowerCase()}`)),
  };
}
