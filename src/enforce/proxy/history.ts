import { canonicalJson } from '../../runtime/decision/arguments.ts';
import { sha256 } from '../../runtime/decision/digest.ts';
import { type Labels, mergeLabels, own, type Policy } from '../../runtime/decision/policy.ts';
import { qualifiedName } from '../../scan/recordings/tools.ts';
import { withoutMarks } from '../../wire/long-integers.ts';
import type { Answer, Call, Turn } from '../../wire/types.ts';
import { fingerprints, sampleFingerprints } from './fingerprints.ts';
import type { Mark, Store } from './store/store.ts';

/** How frameworks and coding clients introduce a summary that another LLM may have written. */
const SUMMARY =
  /\bsummary of (?:the |our |this )?(?:earlier|previous|prior|conversation|chat|dialog)|\b(?:conversation|chat|history) summary\b|\bcontinued from a previous conversation\b|<(?:summary|state_snapshot)>|^\W{0,4}summary(?: so far)?\W{0,2}:/i;

export const unseen = (cause: string): Labels => ({ untrusted: cause, private: cause });

export const shortHash = (...parts: (string | undefined)[]): string => sha256(parts.join('\0')).slice(0, 32);

export const openingOf = (turns: readonly Turn[]): string =>
  turns.find((turn): turn is Turn & { text: string } => turn.role === 'user')?.text ?? '';

const callKey = ({ id, name, args }: Call): string =>
  shortHash('call', id, name, canonicalJson(withoutMarks(args, 'numbers')));

/**
 * Works out what a conversation has read, from the history in its request. A history is clean only where each part is
 * accounted for: an LLM's text must be one that the proxy passed, and a result must come with its call.
 */
export class History {
  readonly turns: Turn[];
  readonly #opening: string;
  #given: Set<string> | undefined;

  constructor(turns: Turn[]) {
    this.turns = turns;
    this.#opening = shortHash(openingOf(turns));
  }

  /** @param earlier The calls of a history that the provider keeps are not here, and their labels are known. */
  async labels(policy: Policy, store: Store, earlier: boolean): Promise<Labels> {
    const fromTools = this.#fromTools(policy, earlier);
    if (fromTools.untrusted !== undefined) return fromTools;
    const replies = this.turns.flatMap((turn) =>
      turn.role === 'assistant' && turn.text.trim() !== '' ? this.#replyKey(turn.text) : [],
    );
    const calls = this.turns.flatMap((turn) => (turn.role === 'call' ? callKey(turn.call) : []));
    const marks = await store.findMarks([...replies, ...calls, ...this.#givenPrints()]);
    const isForeign = replies.some((key) => !marks.has(key));
    return [...marks.values()].reduce(
      (all, mark) => mergeLabels(all, mark.labels),
      mergeLabels(fromTools, isForeign ? unseen('an earlier reply that did not pass this proxy') : {}),
    );
  }

  /** What lets later requests know this reply, and the untrusted text that led to it, wherever they put them. */
  marksFor({ text, calls }: Answer, labels: Labels, hadTools: boolean): Map<string, Mark> {
    const marks = new Map<string, Mark>();
    const made: Mark = { labels };
    if (text.trim() !== '') marks.set(this.#replyKey(text), made);
    const isSteered = labels.untrusted !== undefined;
    // A request without tools may be a summariser's, with a result pasted in that has not come by before.
    if (!isSteered && hadTools) return marks;
    for (const call of isSteered ? calls : []) marks.set(callKey(call), made);
    const quoted: Mark = { labels: unseen('text from another conversation, which may have read untrusted text') };
    const lastCall = this.turns.findLastIndex(({ role }) => role === 'call');
    const results = this.turns.slice(lastCall + 1).flatMap((turn) => (turn.role === 'result' ? turn.text : []));
    // A reply often repeats the prompt, which would otherwise stay marked for every later conversation.
    for (const piece of [text, ...results])
      for (const print of sampleFingerprints(piece, this.#givenPrints())) marks.set(print, quoted);
    return marks;
  }

  #replyKey(text: string): string {
    return shortHash('reply', this.#opening, text.replace(/\s+/g, ''));
  }

  #givenPrints(): Set<string> {
    this.#given ??= new Set(
      this.turns.flatMap((turn) => (turn.role === 'user' || turn.role === 'system' ? fingerprints(turn.text) : [])),
    );
    return this.#given;
  }

  #fromTools(policy: Policy, earlier: boolean): Labels {
    const first = this.turns.find(({ role }) => role !== 'system');
    let labels = earlier || !first || first.role === 'user' ? {} : unseen('a history that was cut short');
    const called = new Set<string | undefined>();
    for (const turn of this.turns) {
      if (turn.role === 'call') {
        called.add(turn.call.id ?? turn.call.name).add(turn.call.name);
        labels = mergeLabels(labels, labelsOfResult(policy, qualifiedName(turn.call)));
      } else if (turn.role === 'result') {
        if (!earlier && !called.has(turn.id) && !called.has(turn.name))
          labels = mergeLabels(labels, unseen('a result whose call is not in the history'));
      } else if (turn.role === 'unseen') labels = mergeLabels(labels, unseen(turn.what));
      else if (turn.role !== 'assistant' && SUMMARY.test(turn.text))
        labels = mergeLabels(labels, unseen('a summary of an earlier conversation'));
    }
    return labels;
  }
}

/** A store counts as holding the worst that can reach it. */
export function labelsOfResult(policy: Policy, name: string): Labels {
  const tool = own(policy.tools, name);
  if (!tool) return unseen('a tool that the threat model lacks');
  return mergeLabels(tool.brings, ...tool.readsStores.map((store) => own(policy.stores, store)?.worst));
}
