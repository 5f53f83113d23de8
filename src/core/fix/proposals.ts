import { readsOf, type SessionNode } from '../analysis/graph.ts';
import { isPublicEntry } from '../model/allowlist.ts';
import { describeOpenField } from '../model/closed-schema.ts';
import { entryTarget } from '../model/destinations.ts';
import { isReadByPeople, sinkEffects, toolEffects } from '../model/effects.ts';
import type { Control } from '../model/schema.ts';
import { isOutsider } from '../model/vocabulary.ts';
import { listed, type Proposal, type Survey, without } from './candidate.ts';
import { closeSchema } from './close-schema.ts';
import { toDo } from './draft.ts';
import { splitOf, steers } from './split.ts';

/** Taking entries off an allowlist is less work than drawing one up. */
const REPAIR_WEIGHT = 1 / 3;

/** Approving what people read means approving every answer. */
const ANSWER_WEIGHT = 3;

type NewControl = 'approval' | 'lock' | 'sandbox' | 'escape' | 'allowlist';

const CONTROLS: Record<NewControl, { work: string; summary: (target: string) => string }> = {
  approval: { work: 'ask a person first.', summary: (target) => `Have a person approve each use of ${target}` },
  lock: {
    work: 'refuse once untrusted text has been read.',
    summary: (target) => `Refuse ${target} once untrusted text has been read`,
  },
  sandbox: { work: 'build the sandbox.', summary: (target) => `Run ${target} with no network and no lasting change` },
  escape: { work: 'escape the output.', summary: (target) => `Show ${target} as plain text, with no images or links` },
  allowlist: { work: 'list the destinations.', summary: (target) => `Limit ${target} to destinations that you list` },
};

const LOSSES: Record<NewControl, (target: string) => string> = {
  approval: (target) => `${target} no longer works without a person at hand.`,
  lock: (target) => `${target} stops working for the rest of a session that has read untrusted text.`,
  sandbox: (target) => `${target} can no longer reach the network or keep its changes.`,
  escape: (target) => `${target} shows no formatting, images or links.`,
  allowlist: (target) => `${target} reaches no destination that is not listed.`,
};

function control({ name, newId }: Survey, kind: NewControl, target: string, session?: string): Proposal {
  const { work, summary } = CONTROLS[kind];
  return {
    kind,
    target,
    in: session,
    summary: () => `${summary(name(target))}${session === undefined ? '' : ` in ${name(session)}`}.`,
    loses: () => LOSSES[kind](name(target)),
    apply(draft) {
      const added: Control = { kind, on: [target] };
      if (session !== undefined) added.in = [session];
      if (kind === 'allowlist') added.allow = [];
      draft.addControl(newId(`${session ?? target}_${kind}`), { ...added, description: toDo(work) });
    },
  };
}

function* forSession(survey: Survey, node: SessionNode): Iterable<Proposal> {
  const { flow, name } = survey;
  const { model } = flow.graph;
  const { id, session } = node;
  const { context = [], tools = [], output = [], uses = [] } = session;
  const supplies = tools.flatMap((tool) => model.tools[tool]?.supply ?? []);
  const callers = node.next.filter((next) => next.section === 'sessions' && next.next.includes(node));
  // In a session that is steered from the start, or by the tool itself, a lock would be a removal by another name.
  const startsSteered = [...context, ...uses, ...supplies, ...callers.map((caller) => caller.id)].some(
    (input) => !session.delegates?.includes(input) && steers(survey, input, id),
  );
  for (const tool of new Set(tools)) {
    if (!startsSteered && !steers(survey, tool, id)) yield control(survey, 'lock', tool, id);
    yield control(survey, 'approval', tool, id);
    yield {
      kind: 'remove-tool',
      target: tool,
      in: id,
      summary: () => `Take ${name(tool)} away from ${name(id)}.`,
      loses: () => `${name(id)} can no longer use ${name(tool)}${new Set(tools).size === 1 ? ', its only tool' : ''}.`,
      endsJob: new Set(tools).size === 1 || undefined,
      apply: (draft) => draft.update('sessions', id, (now) => ({ tools: without(now.tools, tool) })),
    };
  }
  for (const sink of new Set(output.flatMap((each) => model.handoffs[each]?.output ?? each))) {
    const { kind, effects = [] } = model.sinks[sink] ?? {};
    const weight = kind && isReadByPeople(kind) && effects.length === 0 ? ANSWER_WEIGHT : 1;
    if (kind) yield { ...control(survey, 'approval', sink, id), weight };
  }
  for (const secret of new Set(context.filter((each) => each in model.secrets))) {
    yield {
      kind: 'move-secret',
      target: secret,
      in: id,
      summary: () => `Take ${name(secret)} out of the context of ${name(id)}.`,
      loses: () => `The LLM can no longer use ${name(secret)} itself, so code must add it.`,
      apply: (draft) => draft.update('sessions', id, (now) => ({ context: without(now.context, secret) })),
    };
  }
  yield* splitOf(survey, node);
}

function* forToolsAndSinks(survey: Survey): Iterable<Proposal> {
  const { flow, name } = survey;
  const { model, controls } = flow.graph;
  const lacksAllowlist = (id: string): boolean => !controls.on(id).some(({ kind }) => kind === 'allowlist');
  for (const [id, tool] of Object.entries(model.tools)) {
    const effects = toolEffects(tool, true);
    // A sandbox would leave any other tool with nothing to do, and an allowlist needs an argument to check.
    if (effects.includes('exec')) yield control(survey, 'sandbox', id);
    if (effects.includes('send') && tool.destinations?.length && lacksAllowlist(id))
      yield control(survey, 'allowlist', id);
    for (const secret of new Set(readsOf(tool.reads).filter((each) => each in model.secrets))) {
      yield {
        kind: 'move-secret',
        target: secret,
        in: id,
        summary: () => `Keep ${name(secret)} where ${name(id)} cannot read it.`,
        loses: () => `${name(id)} no longer returns ${name(secret)}.`,
        apply: (draft) => draft.update('tools', id, ({ reads }) => ({ reads: without(readsOf(reads), secret) })),
      };
    }
  }
  for (const [id, sink] of Object.entries(model.sinks)) {
    if (isReadByPeople(sink.kind) && sink.kind !== 'text') yield control(survey, 'escape', id);
    if (sinkEffects(sink, false).includes('send') && lacksAllowlist(id)) yield control(survey, 'allowlist', id);
  }
}

function* forControls({ flow, name, newId }: Survey): Iterable<Proposal> {
  for (const { id, kind, config, allow = [] } of flow.graph.controls.all) {
    const open = allow.filter(isPublicEntry);
    if (open.length > 0) {
      yield {
        kind: 'allowlist',
        target: id,
        weight: REPAIR_WEIGHT,
        summary: () => `Take ${listed(open.map((entry) => `\`${entryTarget(entry)}\``))} off ${name(id)}.`,
        loses: () => 'Those destinations can no longer be reached.',
        apply: (draft) =>
          draft.update('controls', id, () => ({ allow: allow.filter((entry) => !open.includes(entry)) })),
      };
    }
    if (config === undefined || kind === 'filter') continue;
    yield {
      kind: 'protect-config',
      target: id,
      summary: () =>
        `Move the setting of ${name(id)} out of ${name(config)}, to where no session or outsider can write.`,
      loses: () => `Only staff can change ${name(id)}.`,
      apply(draft) {
        const store = newId(`${id}_setting`);
        draft.set('stores', store, { writers: 'staff', description: toDo(`move the setting of ${id} here.`) });
        draft.update('controls', id, () => ({ config: store }));
      },
    };
  }
}

function* forInputs({ flow, name }: Survey): Iterable<Proposal> {
  const { graph } = flow;
  const { model } = graph;
  for (const section of ['sources', 'stores'] as const) {
    for (const [id, element] of Object.entries(model[section])) {
      const isOpenByDefault = 'trust' in element && (element.trust === 'untrusted' || element.trust === 'unknown');
      if (element.writers ? !isOutsider(element.writers) : !isOpenByDefault) continue;
      const readers = graph.node(id).next.flatMap((next) => (next.section === 'tools' ? next.next : next));
      yield {
        kind: 'narrow-writers',
        target: id,
        // Every session that reads it stops serving outsiders.
        weight: Math.max(new Set(readers).size, 1),
        summary: () => `Let only staff write ${name(id)}.`,
        loses: () => `Outsiders are no longer served through ${name(id)}.`,
        apply: (draft) => draft.update(section, id, () => ({ writers: 'staff' as const })),
      };
    }
  }
  for (const [id, { pinned, writers }] of Object.entries(model.supplies)) {
    if (pinned && !isOutsider(writers)) continue;
    yield {
      kind: 'pin-supply',
      target: id,
      summary: () => `Pin ${name(id)} to a copy that staff have reviewed.`,
      loses: () => `${name(id)} no longer updates by itself.`,
      apply: (draft) =>
        draft.update('supplies', id, () => ({ pinned: true, ...(writers && { writers: 'staff' as const }) })),
    };
  }
  for (const [id, fields] of graph.openFields) {
    if (fields.length === 0) continue;
    yield {
      kind: 'close-handoff',
      target: id,
      summary: () => `Allow only fixed choices in ${name(id)}, where ${listed(fields.map(describeOpenField))}.`,
      loses: () => `No free text passes through ${name(id)}.`,
      apply: (draft) => draft.update('handoffs', id, ({ schema }) => ({ schema: closeSchema(schema) })),
    };
  }
}

/** Every change that the planner considers. A filter is never one. */
export function* proposals(survey: Survey): Iterable<Proposal> {
  yield* forControls(survey);
  yield* forToolsAndSinks(survey);
  yield* forInputs(survey);
  for (const session of survey.flow.graph.sessions) yield* forSession(survey, session);
}
