import { eventTaint } from '../events/payload.ts';
import { publishingScope } from '../syntax/permissions.ts';
import type { Place } from '../syntax/place.ts';
import { mapping } from '../syntax/workflow.ts';
import type { Scope } from '../values/expression.ts';
import { type SecretTaint, secretTaint } from '../values/taint.ts';
import { interpolate } from '../values/template.ts';
import { asString, fieldOf, literal, objectWith, STRANGER, UNKNOWN, unknown, type Value } from '../values/value.ts';
import { TEMP, WORKSPACE } from './files.ts';
import type { Run } from './state.ts';

export const EVENT_PATH = '/runner/event.json';
export const ENV_PATH = '/runner/env';
export const OUTPUT_PATH = '/runner/output';
export const PATH_PATH = '/runner/path';
export const SUMMARY_PATH = '/runner/summary';

const PATHS = new Map([
  ['workspace', WORKSPACE],
  ['event_path', EVENT_PATH],
  ['env', ENV_PATH],
  ['output', OUTPUT_PATH],
  ['path', PATH_PATH],
  ['step_summary', SUMMARY_PATH],
]);

const contextWith = (field: (key: string) => Value, taints?: Value['taints']): Value =>
  objectWith((key) => field(key.toLowerCase()), taints);

export const RUNNER = contextWith((key) => (key === 'temp' ? literal(TEMP) : UNKNOWN));

export function jobToken(scopes: readonly string[]): Value {
  const scope = publishingScope(scopes) ?? scopes.find((name) => name === 'pages');
  const taint: SecretTaint = { isJobToken: true, ...secretTaint('job-token', `the job token with ${scope}: write`) };
  return { present: true, ...unknown(scope ? [taint] : []) };
}

export function githubContext(run: Run, token: Value, actionPath?: string): Value {
  const { event, by, bot } = run.scenario;
  const field = (key: string): Value => {
    const path = key === 'action_path' ? actionPath : PATHS.get(key);
    if (path) return literal(path);
    if (key === 'event') return run.event;
    if (key === 'token') return token;
    if (key === 'event_name') return event === 'workflow_call' ? UNKNOWN : literal(event);
    if (key === 'head_ref') return fieldOf(fieldOf(fieldOf(run.event, 'pull_request'), 'head'), 'ref');
    if (by !== 'outsider' || !/^(?:triggering_)?actor(?:_id)?$/.test(key)) return UNKNOWN;
    run.scenario.dependsOnActor = true;
    return literal(bot ?? STRANGER);
  };
  return contextWith(field, [...token.taints, ...(run.event.taints.length > 0 ? [eventTaint(run.scenario)] : [])]);
}

// People keep these among their secrets, but they open nothing.
const SETTING = /(?:^|_)(?:model(?:_name|_id)?|region|api_version)$/;

/** `passed` is what a caller hands to a reusable workflow, unless it hands over all. */
export function secretsContext(token: Value, passed: Value | undefined): Value {
  const field = (key: string): Value => {
    if (key === 'github_token') return token;
    if (passed) return fieldOf(passed, key);
    if (SETTING.test(key)) return UNKNOWN;
    return unknown([secretTaint(`secrets.${key.toUpperCase()}`, `the secret ${key.toUpperCase()}`)]);
  };
  return contextWith(field, passed?.taints ?? [secretTaint('secrets', "the repository's secrets")]);
}

/** Evaluates each value of a mapping such as `env`, `with` or `outputs`. */
export function evaluateMapping(node: unknown, scope: Scope, place: Place): [string, Value][] {
  return Object.entries(mapping(node)).map(([name, written]) => [name, interpolate(written, scope, place.child(name))]);
}

/** For `env` and outputs, which are always strings: there `true` equals `'true'`. */
export const evaluateStrings = (node: unknown, scope: Scope, place: Place): [string, Value][] =>
  evaluateMapping(node, scope, place).map(([name, value]) => [name, asString(value)]);

/** Inputs as given, else by their defaults. */
export function withDefaults(
  declared: unknown,
  given: Iterable<[string, Value]>,
  scope: Scope,
  place: Place,
): Map<string, Value> {
  const inputs = new Map([...given].map(([name, value]) => [name.toLowerCase(), value]));
  for (const [name, input] of Object.entries(mapping(declared))) {
    if (!inputs.has(name.toLowerCase()))
      inputs.set(name.toLowerCase(), interpolate(mapping(input).default, scope, place.child(name, 'default')));
  }
  return inputs;
}
