import { appendTo } from '../../core/collections.ts';
import { isClassifier, isReview, isSession } from './apps.ts';
import { type Control, recipientsOf } from './behaviour.ts';
import { isConstant, stringsOf, type Uses, usesOf, usesOfValue } from './expressions.ts';
import { callersOf, isTrigger } from './triggers.ts';
import { type Edge, type Node, predecessors, reachable, successors } from './workflow.ts';

/** A model's answer takes the place of the item that it was given. */
const replacesItem = (node: Node): boolean => isSession(node) && !isClassifier(node);
const isBranch = (node: Node): boolean => node.kind === 'branch' && !node.disabled;
const handsOn = (node: Node): boolean =>
  node.disabled ||
  isClassifier(node) ||
  ['plumbing', 'llm', 'branch', 'code'].includes(node.kind) ||
  /^executeWorkflow/.test(node.app);

/** The nodes whose output can be in what a node is given, starting from what its expressions name. */
export function upstreamOf(starts: Iterable<Node>): Set<Node> {
  return reachable(starts, (node) => {
    if (replacesItem(node)) return [];
    return isBranch(node) || node.disabled ? predecessors(node) : [...predecessors(node), ...usesOf(node).nodes];
  });
}

/** The triggers that can set a node off. */
export const triggersOf = (node: Node): Node[] =>
  [...reachable([node], predecessors)].filter((each) => isTrigger(each) && !each.disabled);

/** Whether the question goes to the LLM's choice, or back to an outsider who could then approve their own request. */
export function asksOutsider(review: Node, session: Node): boolean {
  const callers = triggersOf(session).filter((trigger) => (callersOf(trigger) ?? 'staff') !== 'staff');
  if (/^chat(Hitl)?$/.test(review.app)) return callers.length > 0;
  return recipientsOf(review).some(([, value]) => {
    const { model, input, nodes } = usesOfValue(value, review);
    const namesSender = input && /\b(from|sender|chat|body|message)\b/i.test(stringsOf(value).join(' '));
    return model || nodes.some((node) => callers.includes(node)) || (namesSender && callers.length > 0);
  });
}

/** Whether an edge is taken only on a reviewer's word. A review that nothing tests lets both answers through. */
function isApproval({ from, output }: Edge, start: Node): boolean {
  if (!isBranch(from)) return false;
  const uses = usesOf(from);
  const tested = reachable([...(uses.input ? predecessors(from) : []), ...uses.nodes], (node) =>
    handsOn(node) && !isReview(node) ? predecessors(node) : [],
  );
  if (![...tested].some((node) => isReview(node) && !asksOutsider(node, start))) return false;
  const condition = JSON.stringify(from.parameters);
  if (from.app === 'switch' || !/\.approved\b/.test(condition)) return /\bdata\b|approv|response/i.test(condition);
  const isNegated = /"operation":"(false|notEquals?)"|"rightValue":"?false/.test(condition);
  return output === (isNegated ? 1 : 0);
}

export interface Step {
  node: Node;
  control: Control;
  /** Whether what it is given comes from the model. If not, the LLM only decides whether it runs. */
  isFed: boolean;
  /** Whether the LLM's own words reach it, and not just what some app made of them. */
  hasWords: boolean;
  isApproved: boolean;
}

/** Whether a node works on the arriving item. One with no expression may map its fields by itself. */
function takesInput(node: Node): boolean {
  const uses = usesOf(node);
  if (uses.input || handsOn(node) || /autoMap|[bB]inary|inputDataFieldName/.test(JSON.stringify(node.parameters)))
    return true;
  const isMessage = ['mail', 'chat', 'teamChat', 'notifier', 'shell', 'http'].includes(node.kind);
  return !isMessage && (isConstant(uses) || /^(upload|write)?$/.test(String(node.parameters.operation ?? '')));
}

/** The steps that the output of `start` feeds or sets off, up to and including the next models. */
export function downstreamOf(start: Node): Step[] {
  const later = reachable(successors(start), successors);
  later.delete(start);
  const readers = new Map<Node, Node[]>();
  for (const node of later) for (const named of usesOf(node).nodes) appendTo(readers, named, node);
  const spread = (passes: (node: Node) => boolean): Set<Node> =>
    reachable([start], (node) =>
      node === start || passes(node) ? [...successors(node).filter(takesInput), ...(readers.get(node) ?? [])] : [],
    );
  const fed = isClassifier(start) ? new Set<Node>() : spread((node) => !replacesItem(node));
  // An app's reply may echo the LLM's words, but the addresses and ids in it are the app's own.
  const holdsWords = (node: Node): boolean => node === start || (handsOn(node) && !replacesItem(node));
  const verbatim = isClassifier(start) ? fed : spread(holdsWords);
  const deciders = isClassifier(start) ? [start] : [...fed].filter(isBranch);
  const decided = reachable(deciders, (node) => (replacesItem(node) ? [] : successors(node)));
  const unasked = reachable([start], (node) =>
    node.outputs.filter((edge) => !isApproval(edge, start)).map(({ to }) => to),
  );

  const carries = (node: Node): boolean => verbatim.has(node) && holdsWords(node);
  return [...later]
    .filter((node) => fed.has(node) || decided.has(node))
    .map((node) => {
      const draws = ({ input, nodes }: Uses): boolean =>
        (input && predecessors(node).some(carries)) || nodes.some(carries);
      const control = { picks: (value: unknown) => draws(usesOfValue(value, node)), feedsCode: verbatim.has(node) };
      return { node, control, isFed: fed.has(node), hasWords: verbatim.has(node), isApproved: !unasked.has(node) };
    });
}
