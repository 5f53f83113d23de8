import type { Effect } from '../../../code/taint/effects.ts';
import type { Span } from '../../../core/errors.ts';
import type { Detail, EffectKind, TraceStep } from '../../../core/model/details.ts';
import { consequenceOf } from '../../../core/model/effects.ts';
import type { Tool as ToolElement } from '../../../core/model/schema.ts';
import { acts, type LabelledTool, toElements } from '../../../knowledge/tools/index.ts';
import { isEffect } from '../../../knowledge/tools/traits.ts';
import { addServer, idPart } from '../../elements/tools.ts';
import type { Facts } from '../../facts.ts';
import { changesOwnRows, judged, traitsOf } from '../behaviour/effects.ts';
import { firstQuestion, isHousekeeping, labelOf } from '../behaviour/label.ts';
import type { Place } from '../evaluate/values.ts';
import type { Approval, DataKind } from '../parts.ts';
import type { HeldTool } from './equip.ts';
import type { Link, ToolTaint } from './link.ts';
import { spanOf } from './places.ts';
import type { Session } from './sessions.ts';
import { detailOf, stepAt, traceFrom } from './traces.ts';

const DATA_NAMES: Partial<Record<DataKind, string>> = {
  web: 'the web',
  mailbox: 'the mailbox',
  messages: 'the messages',
  files: 'the files',
  database: 'the database',
};
/** What the LLM chooses in a library's own tool, which has no code in sight. */
const READY_MADE: [RegExp, EffectKind][] = [
  [/sql|postgres|duckdb|bigquery|cypher/i, 'sql'],
  [/(?:Write|Delete|Move|Copy)File|FileWriter|FileManagement/, 'file'],
  [/^Requests|ScrapeWebsite|VisitWebpage|^WebBrowser/, 'fetch'],
];
const CAUTION = ['always', 'sometimes', undefined];

function approvalOf(tool: HeldTool, { copies }: Session): Approval | undefined {
  const question = firstQuestion(tool.trace);
  if (question && !question.pauses) return 'always';
  if (copies.some(({ approvesItself }) => approvesItself)) return undefined;
  const stops = copies.every(({ interrupted, stopsBefore }) => interrupted || stopsBefore?.includes(tool.name));
  return question || stops ? 'always' : tool.approval;
}

function addSources(
  facts: Facts,
  tool: HeldTool,
  sources: ReturnType<typeof toElements>['sources'],
  { labels }: LabelledTool,
): void {
  for (const [id, { description: _, ...source }] of Object.entries(sources)) {
    const kinds: DataKind[] = source.private
      ? ['mailbox', 'messages', 'database', 'files']
      : ['mailbox', 'messages', 'web'];
    const act = tool.trace?.acts.find(({ reads }) => reads?.some((kind) => kinds.includes(kind)));
    const kind = kinds.find((known) => act?.reads?.includes(known));
    const from = tool.supply?.key ?? tool.name;
    const name = (kind && DATA_NAMES[kind]) ?? `${source.private ? 'private data' : 'outside text'} from ${from}`;
    const isGuess = source.private && labels.private === 'unknown';
    facts.add('sources', id, isGuess ? { ...source, assumed: true } : source, {
      span: spanOf(act?.at ?? tool.at),
      name,
    });
  }
}

function adviceFor(
  tool: HeldTool,
  id: string,
  approval: Approval | undefined,
  { copies }: Session,
  isUnknown: boolean,
): string | undefined {
  const [unread] = ['unread', 'library'].flatMap((kind) => tool.trace?.acts.find(({ open }) => open === kind) ?? []);
  const where = (at: Place): string => `${at.module.file.path}:${spanOf(at).line}`;
  const declare = `State the \`reads\` and \`effects\` of \`${id}\` in edgecut.yaml.`;
  if (isUnknown) return unread ? `The call at ${where(unread.at)} could not be followed. ${declare}` : declare;
  const automatic = copies.find(({ approvesItself }) => approvesItself)?.approvesItself;
  if (automatic && (tool.approval || firstQuestion(tool.trace)))
    return `The program approves calls itself at ${where(automatic)}. Ask a person there.`;
  return approval === 'sometimes'
    ? 'Its approval depends on a condition that a hijacked LLM may avoid. Ask for every call.'
    : undefined;
}

/** Alternatives of one name are one tool to the model, and it can do what any of them can. */
function merge(tools: HeldTool[], session: Session): HeldTool[] {
  const byName = new Map<string, HeldTool>();
  for (const tool of tools) {
    const earlier = byName.get(idPart(tool.name));
    const [kept, other] =
      earlier && CAUTION.indexOf(approvalOf(earlier, session)) >= CAUTION.indexOf(approvalOf(tool, session))
        ? [earlier, tool]
        : [tool, earlier];
    const trace =
      kept.trace && other?.trace && kept.trace !== other.trace
        ? { ...kept.trace, acts: [...kept.trace.acts, ...other.trace.acts] }
        : kept.trace;
    byName.set(idPart(tool.name), { ...kept, trace });
  }
  return [...byName.values()];
}

export const labelWith = (tool: HeldTool, taint: ToolTaint, { packs }: Link): LabelledTool =>
  labelOf(tool, judged(tool.trace, taint), taint.effects.map(traitsOf), packs);

/** Ranks a tool by what the LLM's text controls in it. A bug counts whether or not its client would ask. */
export function withEffects(element: ToolElement, effects: readonly Effect[], isAssumed: boolean): ToolElement {
  const sure = effects.filter(({ isGuess }) => !isGuess);
  const isPossible = isAssumed && !sure.some(({ paste }) => paste);
  // A guess may raise the worst case, but not a certain finding.
  const choosesTarget = (isPossible ? effects : sure).some(
    ({ kind, sink }) => (kind === 'fetch' || kind === 'send') && !sink.row.contained,
  );
  const stated = Array.isArray(element.effects) ? element.effects : [];
  return {
    ...element,
    ...(choosesTarget && consequenceOf(stated) === 'moderate' && { consequence: 'high' }),
    ...(isPossible && { assumed: true }),
  };
}

/** For a tool in which the LLM's text reaches no dangerous call: where it acts, or its definition if that is all. */
function plainTrace(tool: HeldTool, taint: ToolTaint, labelled: LabelledTool, origin: Span | undefined): TraceStep[] {
  const all = judged(tool.trace, taint)?.acts ?? [];
  const candidates = [...all.filter(({ effects }) => effects?.length), ...all.filter(({ open }) => open)];
  const act = candidates.find((each) => !isHousekeeping(each));
  const kind = labelled.traits.includes('exec')
    ? 'exec'
    : (READY_MADE.find(([name]) => name.test(tool.builtin ?? ''))?.[1] ?? 'state');
  const start = [...traceFrom(origin), stepAt('llm', spanOf(tool.at))];
  return acts(labelled) && !tool.unresolved
    ? [...start, { ...stepAt('effect', spanOf(act?.at ?? tool.at)), kind }]
    : start;
}

/** What a tool surely does stands before the dangerous calls that it may reach, since a certain finding rests on it. */
function detailFor(tool: HeldTool, taint: ToolTaint, labelled: LabelledTool, origin: Span | undefined): Detail {
  const { effects } = taint;
  const plain = plainTrace(tool, taint, labelled, origin);
  if (effects.length === 0) return { trace: plain };
  const detail = detailOf(effects, origin, spanOf(tool.at));
  if (!effects.every(({ isGuess }) => isGuess) || !labelled.traits.some(isEffect)) return detail;
  const [sure, possible = []] = [
    plain.at(-1),
    detail.trace?.filter(({ role }) => role === 'step' || role === 'effect'),
  ];
  return possible.some((step) => step.role === 'effect' && step.file === sure?.file && step.line === sure.line)
    ? detail
    : // Advice on a call that it may reach would name another line than the trace ends at.
      { ...detail, trace: [...plain, ...possible], ...(sure?.role === 'effect' && { advice: undefined }) };
}

export interface Holder {
  id: string;
  session: Session;
  origin: Span | undefined;
  /** No text steers it but that of the signed-in user. */
  isOwnersAlone: boolean;
}

/** A session's tools, each once, with their labels and what the LLM's text reaches in them. */
export function labelledTools(
  session: Session,
  link: Link,
): { tool: HeldTool; taint: ToolTaint; labelled: LabelledTool }[] {
  return merge(link.toolsOf(session), session).map((tool) => {
    const twins = session.tools.filter(({ name }) => idPart(name) === idPart(tool.name)).map((twin) => link.of(twin));
    const taint: ToolTaint = {
      effects: [...new Set(twins.flatMap(({ effects }) => effects))],
      ownerChoices: twins.flatMap(({ ownerChoices }) => ownerChoices),
      isCleared: (at) => twins.every(({ isCleared }) => isCleared(at)),
      callAt: (twins[0] as ToolTaint).callAt,
    };
    return {
      tool: link.isGuessed(tool) ? { ...tool, assumed: true } : tool,
      taint,
      labelled: labelWith(tool, taint, link),
    };
  });
}

/** Adds a session's tools with their sources and approvals. Returns their ids. */
export function addTools(facts: Facts, holder: Holder, tools: ReturnType<typeof labelledTools>): string[] {
  const { id: sessionId, session, origin } = holder;
  return tools.map(({ tool, taint, labelled }) => {
    const id = `${sessionId}/${idPart(tool.name)}`;
    const { tool: element, sources } = toElements(
      labelled,
      tool.supply ? `${sessionId}/${idPart(tool.supply.key)}` : id,
    );
    const span = spanOf(tool.at);
    addSources(facts, tool, sources, labelled);
    const environment = judged(tool.trace, taint)?.acts.find(({ reads }) => reads?.includes('environment'));
    if (environment && Array.isArray(element.reads)) {
      const secret = facts.add(
        'secrets',
        `${sessionId}/process/environment`,
        {},
        { span: spanOf(environment.at), name: 'the environment variables' },
      );
      element.reads = [...element.reads, secret];
    }
    if (tool.supply) element.supply = addServer(facts, sessionId, tool.supply);
    // Whether a client asks before it calls a server's tool is not the server's to say.
    const isAssumed =
      tool.assumed ||
      session.copies.every(({ reviewed }) => reviewed) ||
      (tool.declaredOnly && !tool.trace) ||
      session.copies[0].serves;
    const isFeature = holder.isOwnersAlone && tool.trace !== undefined && changesOwnRows(tool.trace, taint);
    if (isFeature)
      facts.assume('A signed-in user who changes their own rows through a tool is taken to be the feature.');
    const ranked = withEffects(
      element,
      taint.effects,
      isAssumed === true && (acts(labelled) || taint.effects.length > 0),
    );
    const isConfirmed =
      taint.effects.length > 0 &&
      taint.effects.every((effect) => effect.isConfirmed) &&
      !session.copies.some(({ approvesItself }) => approvesItself);
    const approval = isConfirmed ? 'always' : approvalOf(tool, session);
    const advice = adviceFor(tool, id, approval, session, element.reads === 'unknown' || element.effects === 'unknown');
    const detail = detailFor(tool, taint, labelled, origin);
    facts.add('tools', id, isFeature ? { ...ranked, assumed: true, consequence: 'low' } : ranked, {
      ...detail,
      span,
      name: tool.name,
      unlisted: tool.unlisted,
      advice: advice ?? detail.advice,
    });
    if (approval === 'always') facts.add('controls', `${id}/approval`, { kind: 'approval', on: [id] }, { span });
    return id;
  });
}
