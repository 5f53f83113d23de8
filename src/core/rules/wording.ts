import type { Outlet } from '../analysis/outlets.ts';
import type { Reading } from '../analysis/readings.ts';
import { describeOpenField } from '../model/closed-schema.ts';
import type { Details, EffectKind } from '../model/details.ts';
import { isReadByPeople } from '../model/effects.ts';
import type { Model } from '../model/schema.ts';
import { EFFECTS, type Effect, isOutsider, type Who } from '../model/vocabulary.ts';

const PEOPLE: Record<Who, string> = { anyone: 'Anyone', customer: 'Any account holder', staff: 'Staff' };

const ACTIONS: Record<Effect, string> = {
  exec: 'run code',
  pay: 'move money',
  grant: 'change access',
  write: 'change state',
  delete: 'delete data',
  open: 'read any file',
  send: 'send text out',
  mislead: 'mislead a person',
  spend: 'burn quota',
};

/** For an outlet in code, whose trace says more than its effects. */
const CODE_ACTIONS: Record<Exclude<EffectKind, 'file'>, string | undefined> = {
  exec: 'run code',
  sql: 'run a database query',
  fetch: 'send a request to any host',
  send: 'send to any recipient',
  html: 'put script in a page',
  image: 'load an image from any address',
  state: undefined,
};

const worstEffect = (effects: readonly Effect[]): Effect =>
  EFFECTS.find((effect) => effects.includes(effect)) ?? 'spend';

/** The sentences and advice that several rules share. */
export class Wording {
  readonly #model: Model;
  readonly details: Details;

  constructor(model: Model, details: Details) {
    this.#model = model;
    this.details = details;
  }

  name(id: string): string {
    const name = this.details.get(id)?.name;
    // A space inside a rule, as in `Bash(gh pr view)`, makes no phrase.
    const isPhrase = /^[^(]* /.test(name ?? '') && (!(id in this.#model.sessions) || this.details.get(id)?.isUnseen);
    return isPhrase ? (name as string) : `\`${name ?? id}\``;
  }

  /** The exact setting that an extractor gave for one of these elements. */
  advice(...ids: (string | undefined)[]): string | undefined {
    return ids.map((id) => (id === undefined ? undefined : this.details.get(id)?.advice)).find(Boolean);
  }

  /** "Anyone can send instructions to the LLM in `reviewer` through `pr_diff`". */
  steering(reach: Who, session: string, [origin = session]: readonly string[]): string {
    const can = this.#model.sources[origin]?.assumed ? 'may be able to' : 'can';
    const llm = `${this.details.get(session)?.isUnseen ? '' : 'the LLM in '}${this.name(session)}`;
    return `${PEOPLE[reach]} ${can} send instructions to ${llm} through ${this.origin(origin)}`;
  }

  /** "Anyone can make `reviewer` run code". */
  title({ form }: Reading, reach: Who, session: string, harm: string): string {
    return `${PEOPLE[reach]} ${form.possible ? 'may be able to' : 'can'} make ${this.name(session)} ${harm}`;
  }

  /** "run code": the worst that an outlet does. */
  action({ id, effects }: Outlet): string {
    const kind = this.details.get(id)?.trace?.find(({ role }) => role === 'effect')?.kind;
    if (kind === 'file')
      return effects.includes('write') || effects.includes('delete') ? 'change any file' : 'read any file';
    return (kind && CODE_ACTIONS[kind]) ?? ACTIONS[worstEffect(effects)];
  }

  /** "run code through `bash`". A dangerous line in code has no name worth giving, and its trace shows it. */
  deed(outlet: Outlet): string {
    const isLine = !(outlet.id in this.#model.tools) && this.details.get(outlet.id)?.trace;
    return isLine ? this.action(outlet) : `${this.action(outlet)} through ${this.name(outlet.id)}`;
  }

  /** A tool is an origin when nothing is known about what it reads. */
  origin(id: string): string {
    return id in this.#model.tools ? `whatever ${this.name(id)} reads` : this.name(id);
  }

  /** Why the handoffs and controls on a route do not stop it, each sentence with a leading space. */
  failedDefences(reading: Reading, session: string, route: readonly string[], outlet?: Outlet): string {
    let text = '';
    for (const id of outlet?.via === undefined ? route : [...route, outlet.via]) {
      const [field] = reading.graph.openFields.get(id) ?? [];
      if (field) text += ` The handoff ${this.name(id)} is open: ${describeOpenField(field)}.`;
    }
    if (!outlet) return text;
    for (const control of reading.graph.controls.on(outlet.id, session)) {
      const name = `The ${control.kind} ${this.name(control.id)}`;
      const entry = control.kind === 'allowlist' ? reading.outlets.publicEntry(control) : undefined;
      if (control.kind !== 'filter' && reading.isVoid(control, outlet.id)) {
        const isRewritten = control.config !== undefined && reading.isTainted(control.config);
        text += ` ${name} is void: untrusted text reaches ${isRewritten ? this.name(control.config as string) : 'the tool itself'}.`;
      } else if (entry !== undefined) {
        text += ` ${name} does not stop it: outsiders can read \`${entry}\`.`;
      }
    }
    return text;
  }

  /** The structural change that takes an outlet's effect away from a session that reads untrusted text. */
  cutOutlet(reading: Reading, session: string, route: readonly string[], outlet: Outlet): string {
    const open = [...route, outlet.via].find((id) => id !== undefined && reading.graph.openFields.get(id)?.length);
    const advice = this.advice(outlet.id, open, session, route[0]);
    if (advice) return advice;
    const [name, holder] = [this.name(outlet.id), this.name(session)];
    if (open !== undefined)
      return `Close ${this.name(open)}: admit enums, booleans, numbers, dates and UUIDs, and no free text.`;
    const controls = reading.graph.controls.on(outlet.id, session);
    const voided = controls.find(
      ({ kind, config }) => kind !== 'filter' && config !== undefined && reading.isTainted(config),
    );
    if (voided) return `Keep the setting of ${this.name(voided.id)} where no session and no outsider can write it.`;
    const leaky = controls.find(
      (control) => control.kind === 'allowlist' && reading.outlets.publicEntry(control) !== undefined,
    );
    if (leaky) return `Take \`${reading.outlets.publicEntry(leaky)}\` off ${this.name(leaky.id)}.`;
    const tool = this.#model.tools[outlet.id];
    if (!tool) return this.#cutOutput(outlet, name);
    if (reading.form.supervised && controls.some(({ kind }) => kind === 'approval')) {
      return `Lock ${name} once ${holder} has read untrusted text, so that nothing rests on the person who approves.`;
    }
    if (tool.supply !== undefined && reading.isTainted(tool.supply))
      return `Replace ${this.name(tool.supply)} with a reviewed, pinned copy.`;
    const isPlainSend = outlet.effects.every((effect) => effect === 'send') && !tool.writes?.length;
    const confine = outlet.effects.includes('exec')
      ? 'Sandbox'
      : isPlainSend
        ? 'Allowlist the destinations of'
        : 'Lock';
    return `${confine} ${name}, require approval for it, or take it from ${holder}.`;
  }

  #cutOutput({ id, via }: Outlet, name: string): string {
    const sink = this.#model.sinks[id];
    if (sink && isReadByPeople(sink.kind)) {
      if (isOutsider(sink.readers))
        return `Show ${name} to its owner alone, or fill it from a session that holds no private data.`;
      if (sink.kind !== 'text') return `Escape ${name}, so that it loads no image, link or markup.`;
    }
    if (via === undefined)
      return `Have code fill ${name} from a closed handoff${sink ? ', or require approval for it' : ''}.`;
    return sink ? `Require approval for ${name}.` : `Fill ${name} from a session that holds no private data.`;
  }
}
