import type { IncomingMessage } from 'node:http';
import { withoutQuotes } from '../../runtime/audit/event.ts';
import { type Labels, mergeLabels, own, type Policy } from '../../runtime/decision/policy.ts';
import { newState } from '../../runtime/decision/state.ts';
import type { Decision } from '../../runtime/decision/types.ts';
import { qualifiedName } from '../../scan/recordings/tools.ts';
import { withoutMarks } from '../../wire/long-integers.ts';
import type { Answer, Call, HostedTool, LlmRequest, Notices } from '../../wire/types.ts';
import { Enforcer } from '../policy/enforcer.ts';
import { type Coding, codingClientOf } from './coding.ts';
import type { Context } from './context.ts';
import { History, labelsOfResult, openingOf, shortHash, unseen } from './history.ts';
import { conversationStorage } from './storage.ts';
import type { Mark } from './store/store.ts';
import { Summaries } from './summaries.ts';
import { dispatchObjection } from './tools.ts';

/** Coding clients name their sessions by themselves. */
const ID_HEADERS = [
  'x-edgecut-conversation',
  'x-claude-code-session-id',
  'session-id',
  'session_id',
  'x-session-affinity',
];
/** Enough to get past the system's messages, to the user's first and the one after it. */
const OPENING_MESSAGES = 12;
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];

/** It quotes nothing of the call: the application may show it, store it or give it back to the LLM. */
function noticeOf(tool: string | undefined, { reason, approval }: Decision): string {
  return [
    `edgecut held a call to ${tool ? `\`${tool}\`` : 'a tool that was not offered'}, and it did not run.`,
    withoutQuotes(reason.replace(/^\S+ needs approval/, 'It needs approval')),
    ...(approval ? [`A person can allow exactly this call, once, with: edgecut proxy approve ${approval.id}`] : []),
  ].join(' ');
}

/** One request's place in its conversation: which one that is, what it has read, and the verdicts on its reply. */
export class Conversation {
  /** Held calls that the provider still wants a result for. */
  owed: Call[] = [];
  readonly approvals: string[] = [];
  readonly #context: Context;
  readonly #request: Pick<LlmRequest, 'tools' | 'hosted' | 'continues'>;
  readonly #caller: string;
  readonly #name: string | undefined;
  readonly #opening: string | undefined;
  /** One message of the user's, with nothing before or after it. */
  readonly #isOpening: boolean;
  readonly #history: History | undefined;
  readonly #summaries: Summaries | undefined;
  readonly #coding: Coding | undefined;
  readonly #held: Call[] = [];
  readonly #passed: Call[] = [];
  #labels: Labels = {};
  #id: string | undefined;
  #policy: Policy | undefined;
  #enforcer: Enforcer | undefined;

  /** It keeps no more of the request than it needs, since a stream can stay open for minutes. */
  constructor(context: Context, request: LlmRequest, incoming: IncomingMessage, key: string | null) {
    const { headers } = incoming;
    const { tools, hosted, continues } = request;
    const turns = request.history(context.isMediated || context.hasBudgets ? undefined : OPENING_MESSAGES);
    this.#context = context;
    this.#request = { tools, hosted, continues };
    this.#caller = [
      context.store.namespace,
      context.guarded.session,
      key,
      ...KEY_HEADERS.map((h) => headers[h]),
    ].join();
    this.#name = ID_HEADERS.map((header) => headers[header]?.toString()).find(Boolean);
    const opening = openingOf(turns);
    this.#opening = opening.length > 4096 ? shortHash(opening) : opening;
    this.#isOpening =
      turns
        .filter(({ role }) => role !== 'system')
        .map(({ role }) => role)
        .join() === 'user';
    this.#coding = codingClientOf(incoming, request, context.places.project);
    this.#history = context.isMediated ? new History(turns) : undefined;
    this.#summaries = this.#history && new Summaries(context.store, context.guarded.session, this.#name);
  }

  get id(): string {
    const { continues } = this.#request;
    this.#id ??= shortHash(this.#caller, this.#name, this.#name ? '' : (continues ?? this.#opening));
    return this.#id;
  }

  get policy(): Policy {
    this.#policy ??= this.#context.policies.of(this.#request, this.#coding);
    return this.#policy;
  }

  get enforcer(): Enforcer {
    const { store, places, auditOnly, protection } = this.#context;
    if (!this.#enforcer) {
      const options = { project: places.project, start: this.policy.start, labels: this.#labels };
      const scope = { places, conversation: this.id, storage: conversationStorage(store, this.id, options) };
      this.#enforcer = new Enforcer({ kind: 'proxy', ...scope }, this.policy, { auditOnly, settings: protection });
    }
    return this.#enforcer;
  }

  /** Whether the reply's text has to be collected for `finish`. */
  get needsText(): boolean {
    return this.#history !== undefined;
  }

  /** Reads what came before this request. Throws if the store cannot be reached. */
  async begin(): Promise<void> {
    const { store, places, hasBudgets, trustsNewPrompts } = this.#context;
    const { continues, hosted } = this.#request;
    if (continues) {
      const key = shortHash('stored', this.#caller, continues);
      const mark = (await store.findMarks([key])).get(key);
      this.#labels = mark?.labels ?? unseen('a stored conversation that did not pass this proxy');
      this.owed = mark?.held ?? [];
      if (!this.#name) this.#id = mark?.conversation;
    } else if (this.#isOpening && !this.#name && (this.#history || hasBudgets)) {
      // The same first message starts a new conversation. An approval stays, so that a task can be run again.
      const storage = conversationStorage(store, this.id, { project: places.project });
      await storage.update((saved) => ({ ...newState(), approvals: (saved as ReturnType<typeof newState>).approvals }));
    }
    if (!this.#history || !this.#summaries) return;
    this.#labels = mergeLabels(
      this.#labels,
      await this.#history.labels(this.policy, store, continues !== undefined),
      // The provider's tools bring their text into this very reply, and could act on it there.
      ...hosted.map(({ name, kind }) => (kind === 'inert' ? {} : labelsOfResult(this.policy, name))),
    );
    await this.#summaries.hasRead(this.#labels);
    const looksClean = this.#labels.untrusted === undefined;
    if (looksClean && this.#name) this.#labels = mergeLabels(this.#labels, await this.#summaries.labelsOfNamed());
    // Nothing else says which conversation this request belongs to.
    else if (looksClean && !continues && !trustsNewPrompts)
      this.#labels = mergeLabels(
        this.#labels,
        await this.#summaries.labelsOfPrompts(this.#history.turns, this.#caller),
      );
    this.#labels = await this.enforcer.guard.labels();
  }

  /** A notice if a budget leaves no room for this request. */
  async step(): Promise<string | undefined> {
    const decision = await this.enforcer.guard.step();
    const passes = decision.action === 'allow' || this.#context.auditOnly;
    return passes ? undefined : `edgecut did not pass this request on. ${decision.reason}`;
  }

  /** A notice for each of the provider's own tools that may not be offered. */
  async judgeHosted(canAsk: boolean): Promise<Map<HostedTool, string>> {
    const notices = new Map<HostedTool, string>();
    for (const tool of this.#request.hosted) {
      if (tool.kind === 'inert' || tool.asks) continue;
      const notice = await this.#decide(tool.name, { reaches: tool.reaches }, canAsk);
      if (notice) notices.set(tool, notice);
    }
    return notices;
  }

  async judge(calls: Call[]): Promise<Notices> {
    const notices = new Map<Call, string>();
    for (const call of calls) {
      const notice = await this.#decide(qualifiedName(call), withoutMarks(call.args, 'digits'), true);
      if (notice) notices.set(call, notice);
      else await this.#summaries?.hasRead(labelsOfResult(this.policy, qualifiedName(call)));
      (notice ? this.#held : this.#passed).push(call);
    }
    return notices;
  }

  /** Records a reply, before the application can build on it. `isStored` says that the provider keeps it too. */
  async finish({ id, text }: Omit<Answer, 'calls'>, isStored: boolean): Promise<void> {
    const { store, hasBudgets } = this.#context;
    const { continues, tools } = this.#request;
    const marks =
      this.#history?.marksFor({ text, calls: this.#passed }, this.#labels, tools.length > 0) ?? new Map<string, Mark>();
    if (isStored && (this.#history || hasBudgets || continues || this.#held.length > 0)) {
      const results = this.#passed.map((call) => labelsOfResult(this.policy, qualifiedName(call)));
      const held = this.#held.map((call) => ({ ...call, name: '', args: {} }));
      const labels = this.#history ? mergeLabels(this.#labels, ...results) : this.policy.start;
      const mark: Mark = { labels, conversation: this.id, held };
      // A stored conversation keeps one id for all its replies.
      for (const name of [id, continues?.startsWith('conv_') ? continues : undefined])
        if (name) marks.set(shortHash('stored', this.#caller, name), mark);
    }
    if (marks.size > 0) await store.addMarks(marks);
  }

  /** An approval is bound to the tool and its arguments, since a repeated call has a new id. */
  async #decide(tool: string, args: unknown, canAsk: boolean): Promise<string | undefined> {
    const { codingTools, places, auditOnly, metrics } = this.#context;
    const { policy } = this;
    const known = own(policy.tools, tool);
    const isSteered = mergeLabels(policy.start, this.#labels).untrusted !== undefined;
    const [call, insight] = this.#coding ? await codingTools.read(this.#coding, { tool, args }) : [{ tool, args }];
    const objection = isSteered ? dispatchObjection(policy, args) : undefined;
    const decision = await this.enforcer.decide(call, places.project, insight, { objection, canAsk });
    metrics.decisions.inc({ action: decision.action, rule: decision.rule });
    if (decision.action === 'allow' || auditOnly) return undefined;
    if (decision.approval) this.approvals.push(decision.approval.id);
    const { tools, hosted } = this.#request;
    const isOffered = known || [...tools, ...hosted].some((offered) => qualifiedName(offered) === tool);
    this.#context.onHeld(isOffered ? tool : undefined, decision);
    return noticeOf(isOffered ? tool : undefined, decision);
  }
}
