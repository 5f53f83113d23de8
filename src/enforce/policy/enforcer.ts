import { type AuditEvent, withoutQuotes } from '../../runtime/audit/event.ts';
import { isJson, quote } from '../../runtime/decision/arguments.ts';
import { own, type Policy } from '../../runtime/decision/policy.ts';
import type { Approval, DecideOptions, Decision, Insight, ToolCall } from '../../runtime/decision/types.ts';
import { fileStorage } from '../../runtime/files/file-storage.ts';
import { Guard, type GuardWiring } from '../../runtime/guard.ts';
import type { StateStorage } from '../../runtime/storage.ts';
import type { Places } from '../state/places.ts';
import { outputPathOf, Protection } from './protection.ts';

interface HookScope {
  kind: 'hook';
  sessionId: string;
  /** Claude Code's id of the call at hand. */
  callId?: string;
  /** A question, with its call, goes before a person and into the client's transcript. */
  isAttended?: boolean;
}

/** One set of labels: a project's for the gateway, a conversation's for the hook. */
export type Scope = { places: Places } & ({ kind: 'gateway' } | HookScope);

/** A conversation of the proxy, whose state need not be a file. */
export interface ProxyScope {
  kind: 'proxy';
  places: Places;
  conversation: string;
  storage: StateStorage;
}

export const scopeFile = (scope: Scope): string =>
  scope.kind === 'hook' ? scope.places.sessionFile(scope.sessionId) : scope.places.file('scope.json');

export const resetCommand = (scope: Scope | ProxyScope): string =>
  scope.places.command(scope.kind, 'reset', ...(scope.kind === 'hook' ? [scope.sessionId] : []));

export const correlationIdOf = (scope: Scope | ProxyScope): string =>
  scope.kind === 'hook' ? scope.sessionId : scope.kind === 'proxy' ? scope.conversation : 'gateway';

/**
 * Searching arguments for secrets costs more than deciding the call. So they are left out where nothing was wrong,
 * and where the client puts them before a person and keeps them in its transcript.
 */
async function safeRecord(
  { args, ...event }: AuditEvent,
  scope: Scope | ProxyScope,
  policy: Policy,
): Promise<AuditEvent> {
  if (event.severity === 'note' && (event.type === 'label' || own(policy.tools, event.tool ?? ''))) return event;
  if (scope.kind === 'hook' && event.action === 'ask' && scope.isAttended)
    return { ...event, reason: withoutQuotes(event.reason) };
  return (await import('../../runtime/audit/redact.ts')).redactEvent({
    ...event,
    args: args === undefined || isJson(args) ? args : null,
  });
}

/** A guard whose state and log are the scope's files. */
export function guardOf(
  scope: Scope | ProxyScope,
  policy: Policy,
  auditOnly = false,
  insightOf?: GuardWiring['insightOf'],
): Guard {
  const { log } = scope.places;
  const about = {
    via: scope.kind,
    ...(scope.kind === 'hook' && { callId: scope.callId }),
    ...(auditOnly && { enforced: false }),
  };
  const audit = async (event: AuditEvent): Promise<void> => {
    const record = { ...(await safeRecord(event, scope, policy)), ...about };
    const onlyReads = event.severity === 'note' && own(policy.tools, event.tool ?? '')?.effects.length === 0;
    // The hook's process ends with its answer.
    await (onlyReads && scope.kind !== 'hook' ? log.writeSoon(record) : log.write(record));
  };
  return new Guard(
    policy,
    {
      storage: scope.kind === 'proxy' ? scope.storage : fileStorage(scopeFile(scope)),
      correlationId: correlationIdOf(scope),
      audit,
    },
    { argumentsAreJson: true, insightOf, keepsKinds: scope.kind === 'hook' },
  );
}

/** What a shell knows about one call, beyond its tool's labels. */
export interface CallInsight extends Insight {
  /** edgecut has read the call itself, and it only reads. */
  onlyReads?: boolean;
  /** The part of its arguments that can name files. Default: all. */
  named?: unknown;
}

export interface EnforcerOptions {
  auditOnly?: boolean;
  /** The model and the other files that set this guard up, or their protection where it is shared. */
  settings: readonly string[] | Protection;
}

/** What the gateway and the hook share: the guard, its self-protection, and the words for a person. */
export class Enforcer {
  readonly guard: Guard;
  readonly policy: Policy;
  readonly #scope: Scope | ProxyScope;
  readonly #auditOnly: boolean;
  readonly #protection: Protection;
  readonly #insights = new WeakMap<ToolCall, Insight>();

  constructor(scope: Scope | ProxyScope, policy: Policy, { auditOnly = false, settings }: EnforcerOptions) {
    this.guard = guardOf(scope, policy, auditOnly, (call) => this.#insights.get(call));
    this.policy = policy;
    this.#scope = scope;
    this.#auditOnly = auditOnly;
    this.#protection = settings instanceof Protection ? settings : new Protection(scope.places, settings);
  }

  /** In audit-only mode nobody is asked, so what would be asked comes back as `deny`. */
  decide(
    call: ToolCall,
    base: string,
    insight: CallInsight = this.#asWrite(call, base),
    { objection, canAsk = true }: DecideOptions = {},
  ): Promise<Decision> {
    const { named = call.args, onlyReads } = insight;
    const found = this.#protection.objectionTo(own(this.policy.tools, call.tool), named, base, onlyReads);
    const isLeft = found?.action === 'ask' && insight.clearance?.rule === 'left-to-gateway';
    this.#insights.set(call, insight);
    return this.guard.decide(call, {
      objection: (isLeft ? undefined : found) ?? objection,
      canAsk: canAsk && !this.#auditOnly,
    });
  }

  /** A label can be wrong, so a call is not freed by it where a write would matter. */
  #asWrite(call: ToolCall, base: string): CallInsight {
    const tool = own(this.policy.tools, call.tool);
    // A tool with worse effects is asked about for those.
    const isMild = tool?.effects.every((effect) => effect === 'send' || effect === 'spend');
    if (!isMild) return {};
    const output = outputPathOf(call, tool?.outputs);
    const named = output === undefined ? this.#protection.fileIn(call.args, base) : undefined;
    if (named) return { why: named };
    if (output === undefined) return {};
    const summary = { what: `${quote(call.tool)} would write a file.`, where: `To: ${quote(output, 300)}` };
    return { summary, why: 'It is given a path for its output.' };
  }

  /** For the person, in a client that shows the call itself beside it. */
  question(decision: Decision): string {
    const lines = decision.approval?.question.split('\n') ?? [];
    const read = this.#startsClean ? [...lines.slice(-2), ...this.#resetAdvice(decision.approval)] : [];
    return [`edgecut: ${lines[0]}`, ...lines.slice(1, 3), ...read, ...this.#lastingAnswer(decision)].join('\n');
  }

  /** For the person, where nothing else shows the call. */
  form(approval: Approval): string {
    return [`edgecut: ${approval.question}`, ...this.#resetAdvice(approval)].join('\n');
  }

  #resetAdvice(approval: Approval | undefined): string[] {
    if (!this.#startsClean || approval?.read.untrusted === undefined) return [];
    return [`To forget what was read, start a new conversation and run: ${resetCommand(this.#scope)}`];
  }

  get #startsClean(): boolean {
    return this.policy.start.untrusted === undefined;
  }

  #lastingAnswer({ rule, approval }: Decision): string[] {
    const { places, kind } = this.#scope;
    if (!approval || (kind !== 'hook' && kind !== 'gateway')) return [];
    if (rule === 'guessed-label')
      return [`If it only reads, say so once in a terminal: ${places.command(kind, 'confirm', approval.tool)}`];
    if (!approval.kind) return [];
    return [
      `To allow ${approval.kind.text} for this session, run in a terminal: ${places.command(kind, 'allow', approval.id)}`,
    ];
  }

  /** For the model, which passes it on. */
  refusal(decision: Decision): string {
    const { reason, rule, approval } = decision;
    const { places, kind } = this.#scope;
    const asked = approval && kind === 'hook' ? approval.question.split('\n').slice(0, 3).join('\n') : undefined;
    const lines = [`edgecut did not run this call. ${asked ? `It needs approval:\n${asked}` : reason}`];
    if (approval)
      lines.push(
        `The user can allow exactly this call once, by running this in a terminal of their own: ${places.command(kind, 'approve', approval.id)}`,
        'Ask them, and then repeat the call with the same arguments.',
        ...this.#lastingAnswer(decision),
      );
    // A reset cannot end a question in a scope that starts steered.
    if (approval ? this.#startsClean : rule !== 'withheld-tool' && rule !== 'objection')
      lines.push(`Only the user can reset what edgecut has recorded, with: ${resetCommand(this.#scope)}`);
    return lines.join('\n');
  }
}
