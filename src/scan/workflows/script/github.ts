import { isAboutStranger, PERMISSION_OF_STRANGER } from '../events/stranger.ts';
import { publishes, pushes } from '../runner/outlets.ts';
import { fetchedText } from '../runner/prompt.ts';
import type { Step } from '../runner/state.ts';
import type { Place } from '../syntax/place.ts';
import { asPointer } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { fieldOf, HOLE, literal, objectWith, THROWN, taintsOf, UNKNOWN, unknown } from '../values/value.ts';
import { FETCHES_TEXT } from './script.ts';

/** The `context` of `actions/github-script` and of `@actions/github`. */
export function contextOf(step: Step): Value {
  const { event } = step.job.run;
  const number = (): Value =>
    unknown(taintsOf(['issue', 'pull_request'].map((key) => fieldOf(fieldOf(event, key), 'number'))));
  return objectWith((key) => {
    if (key === 'payload') return event;
    if (key === 'issue') return objectWith((inner) => (inner === 'number' ? number() : UNKNOWN));
    return fieldOf(step.scope('github'), key === 'eventName' ? 'event_name' : key);
  });
}

const MEMBERSHIP =
  /checkCollaborator|[cC]heck(?:Public)?Membership|getMembershipForUser|\/(?:collaborators|members|memberships)\//;
const PUSHES =
  /createOrUpdateFile|git\.create(?:Blob|Tree)|uploadReleaseAsset|PUT .*\/contents\/|(?:create|update)_file|create_git_|createCommitOnBranch/;

/** A response whose fields, at any depth, are alike but for those that `leaf` knows. */
const answering = (leaf: (key: string) => Value | undefined, taints: Value['taints'] = []): Value => ({
  text: HOLE,
  taints,
  field: (key) => leaf(key) ?? answering(leaf, taints),
});

/** A call through Octokit or PyGithub. `route` is its name, with its address or query if it takes one. */
export function callGitHub(step: Step, route: string, given: Value, place: Place): Value {
  if (isAboutStranger(given)) {
    if (route.includes('collaborator_permission')) return PERMISSION_OF_STRANGER;
    if (route.includes('has_in_')) return literal(false);
    if (/PermissionLevel|\/permission\b/.test(route))
      return answering((key) => {
        if (/^(?:permission|role_name)$/.test(key)) return PERMISSION_OF_STRANGER;
        return /^(?:admin|maintain|push|triage)$/.test(key) ? literal(false) : undefined;
      });
    if (MEMBERSHIP.test(route)) return THROWN;
  }
  if (PUSHES.test(route)) pushes(step, given.taints, place, "the write through GitHub's API");
  else publishes(step, given.taints, place);
  if (!FETCHES_TEXT.test(route)) return UNKNOWN;
  const taint = fetchedText(step, 'the text fetched from GitHub', place);
  return answering(
    (key) => (/^(?:number|id|sha|\w*url)$/.test(key) ? unknown([asPointer(taint)]) : undefined),
    [taint],
  );
}
