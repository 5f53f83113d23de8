import type { SessionNode } from '../analysis/graph.ts';
import type { Model, Session } from '../model/schema.ts';
import { isOutsider } from '../model/vocabulary.ts';
import { listed, type Proposal, type Survey, without } from './candidate.ts';
import { choiceSchema } from './close-schema.ts';
import { toDo } from './draft.ts';

/** Whether an input is tainted, other than by what the session itself put there. */
export function steers({ flow }: Survey, input: string, session: string): boolean {
  return flow.isTainted(input) && !flow.taint.witness(flow.graph.node(input)).path.includes(session);
}

/** Prompts that both halves may see, and plain answers that both may give. */
function isHarmless({ sources, sinks }: Model, id: string): boolean {
  const [source, sink] = [sources[id], sinks[id]];
  if (source) return source.trust === 'trusted' && !source.private;
  return sink?.kind === 'text' && !isOutsider(sink.readers) && !sink.effects?.length;
}

const filled = (lists: Record<string, string[]>): Session =>
  Object.fromEntries(Object.entries(lists).filter(([, ids]) => ids.length > 0));

/** A new session takes every untrusted input and fills a closed handoff. The old one keeps its id and all else. */
export function splitOf(survey: Survey, { id, session }: SessionNode): Proposal[] {
  const { context = [], tools = [], delegates = [], uses = [] } = session;
  const moved = new Set([...context, ...tools, ...delegates].filter((input) => steers(survey, input, id)));
  if (moved.size === 0 || uses.some((supply) => survey.flow.isTainted(supply))) return [];
  const [reader, handoff] = [survey.newId(`${id}_reader`), survey.newId(`${id}_handoff`)];
  const { name } = survey;
  // The id of a session in code starts with its file.
  const short = (made: string): string => made.replace(/.*#/, '');
  const split: Proposal = {
    kind: 'split-session',
    target: id,
    reader,
    summary: () =>
      `Split ${name(id)}: a new session \`${short(reader)}\` takes ${listed([...new Set([...moved].map(name))])}, and passes on only fixed choices, through the closed handoff \`${short(handoff)}\`.`,
    loses: () => `${name(id)} no longer sees that text, just the choices made from it.`,
    apply(draft) {
      const now = draft.model.sessions[id] as Session;
      const taken = (ids: string[] = []): string[] =>
        ids.filter((each) => moved.has(each) || isHarmless(draft.model, each));
      draft.set('handoffs', handoff, {
        schema: { type: 'object', additionalProperties: false, properties: { choice: choiceSchema() } },
      });
      draft.set('sessions', reader, {
        description: toDo(`read the untrusted text here, apart from ${id}.`),
        ...filled({
          context: taken(now.context),
          tools: taken(now.tools),
          delegates: taken(now.delegates),
          uses: [...uses],
          output: [...(now.output ?? []).filter((each) => isHarmless(draft.model, each)), handoff],
        }),
      });
      draft.set('sessions', id, {
        ...now,
        context: [...without(now.context, moved), handoff],
        ...(now.tools && { tools: without(now.tools, moved) }),
        ...(now.delegates && { delegates: without(now.delegates, moved) }),
      });
      draft.extendControls(id, reader, moved);
    },
  };
  return [split];
}
