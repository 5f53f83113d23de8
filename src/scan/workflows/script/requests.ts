import { type Value as Node, nameOf } from '../../../code/flow/graph.ts';
import type { Program } from '../../../code/program.ts';
import { isAboutStranger } from '../events/stranger.ts';
import { fetchedText } from '../runner/prompt.ts';
import { isReply, union } from '../values/taint.ts';
import {
  EMPTY,
  exact,
  HOLE,
  literal,
  objectWith,
  THROWN,
  unknown,
  type Value,
  withoutSecrets,
} from '../values/value.ts';
import { callGitHub } from './github.ts';
import type { Script } from './script.ts';

const NOT_FOUND: Value = objectWith((key) =>
  /^status(?:_?code)?$/i.test(key) ? literal(404) : key === 'ok' ? literal(false) : unknown(),
);

/** Hands a script's HTTP request to the reader of `curl`, and gives the response. */
export function sendRequest(
  { step, place, start }: Script,
  { sinks, constants }: Program,
  call: Node,
  args: readonly Value[],
  evaluate: (node: Node | undefined) => Value,
): Value {
  const name = nameOf(call.first);
  const address = sinks.at(call).find(({ use, fields }) => use === 'fetch' && fields.length === 0)?.operand;
  const url = evaluate(address ?? call.inputs[1]);
  if (isAboutStranger(url) && /\/(?:collaborators|members|memberships)\//.test(url.text)) {
    const answer = callGitHub(step, url.text, url, place);
    return answer === THROWN ? NOT_FOUND : answer;
  }
  // A helper may pass on options that its caller wrote.
  const option = (key: string): Value | undefined => {
    const node = constants.option(call, key);
    if (node) return evaluate(node);
    const options = args.filter(({ field, text }) => field && text.includes(`${key}: `));
    return options[0]?.field?.(key);
  };
  const body =
    option('json') ??
    option('data') ??
    option('body') ??
    (/^(?:post|put|patch)$/.test(name) && call.keys?.[2] === undefined ? args[1] : undefined);
  const hasBody = body && exact(body) !== '';
  const sent = hasBody ? [literal('-d'), { text: body.text, taints: withoutSecrets(body.taints) }] : [];
  const printed = start([literal('curl'), literal('--url'), url, ...sent], EMPTY);
  // A helper that both reads and writes is seen as one that writes.
  const isThread =
    hasBody &&
    !body.taints.some(isReply) &&
    /\/(?:issues|pulls)\b/.test(url.text) &&
    body.text.includes(HOLE) &&
    !body.field;
  return unknown(union(printed.taints, isThread ? [fetchedText(step, 'the text that a script fetches', place)] : []));
}
