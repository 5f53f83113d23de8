import * as z from 'zod/mini';
import { fixSettingsSchema } from '../fix/settings.ts';
import { repositorySettingsSchema } from './repository-settings.ts';
import { runtimeSettingsSchema } from './runtime-settings.ts';
import {
  CONSEQUENCES,
  CONTROL_KINDS,
  EFFECTS,
  FORMAT_VERSION,
  SEVERITIES,
  type Section,
  SINK_KINDS,
  TRUSTS,
  WHO,
} from './vocabulary.ts';

/** An optional field, with the text that editors show for it. */
const field = <T extends z.ZodMiniType>(schema: T, text: string): z.ZodMiniOptional<T> =>
  z.optional(schema).check(z.describe(text));

const text = z.string().check(z.minLength(1));
const ids = z.array(text);
const who = z.enum(WHO);
const effects = z.array(z.enum(EFFECTS));
const consequence = z.enum(CONSEQUENCES);
const description = field(z.string(), 'A note for readers.');
const isPrivate = field(z.boolean(), 'Holds data that outsiders must not see. Default: false.');

const was = field(
  z.record(z.string(), z.unknown()),
  'On a correction: what was discovered when it was written. The correction lapses when that changes.',
);

const source = z.strictObject({
  description,
  was,
  trust: z.enum(TRUSTS).check(z.describe('Whether an attacker may have written its text.')),
  writers: field(who, 'Who can write it. Default: anyone if untrusted or unknown, else staff.'),
  private: isPrivate,
  assumed: field(z.boolean(), 'It counts only in possible findings. Default: false.'),
  consequence: field(consequence, 'How bad a leak is. Default: high.'),
});

const secret = z.strictObject({
  description,
  consequence: field(consequence, 'How bad a leak is. Default: critical.'),
});

const store = z.strictObject({
  description,
  was,
  writers: field(who, 'Who can write it, besides the sessions. Default: nobody.'),
  readers: field(who, 'Who can read it, besides the sessions. Default: nobody.'),
  private: isPrivate,
  consequence: field(consequence, 'How bad a leak is. Default: high.'),
  executed: field(z.boolean(), 'Its content is later run or obeyed with privileges. Default: false.'),
});

const supply = z.strictObject({
  description,
  was,
  kind: z.enum(['model', 'dataset', 'package', 'server', 'instructions']).check(z.describe('What it is.')),
  pinned: z.boolean().check(z.describe('Fixed to one version or digest.')),
  writers: field(who, 'Who can change it. Default: nobody.'),
  contains: field(z.array(z.enum(['hidden-instructions', 'remote-code'])), 'What was found in it.'),
});

const tool = z.strictObject({
  description,
  was,
  reads: field(z.union([ids, z.literal('unknown')]), 'The sources, secrets and stores that its result can hold.'),
  writes: field(ids, 'The stores that it writes.'),
  effects: field(z.union([effects, z.literal('unknown')]), 'What a call can do. An empty list means no effect.'),
  assumed: field(
    z.union([z.boolean(), effects]),
    'Effects that count only in possible findings. `true` means all its effects and writes.',
  ),
  indirect: field(
    z.boolean(),
    "It does harm only through an edit in the work tree, the project's build or a rare flag. Default: false.",
  ),
  consequence: field(consequence, 'How bad its misuse is. Default: that of its worst effect.'),
  supply: field(text, 'The supply that implements it.'),
  destinations: field(ids, 'The arguments that say where data goes, for the runtime guard.'),
});

const sink = z.strictObject({
  description,
  was,
  kind: z.enum(SINK_KINDS).check(z.describe('How the output is interpreted.')),
  readers: field(z.enum([...WHO, 'owner']), "Who sees it. `owner` is a person entitled to all the session's data."),
  effects: field(effects, 'Any effects beyond those of its kind.'),
  assumed: field(z.boolean(), 'It counts only in possible findings. Default: false.'),
  reply: field(
    z.boolean(),
    'It is the answer to whoever asked, which `rule-of-two` does not count as acting. Default: false.',
  ),
  consequence: field(consequence, 'How bad its misuse is. Default: that of its worst effect.'),
});

const handoff = z.strictObject({
  description,
  schema: z
    .union([z.record(z.string(), z.unknown()), z.boolean()])
    .check(z.describe('The JSON Schema that code enforces.')),
  output: field(ids, 'The sinks and stores that code fills from it.'),
});

const session = z.strictObject({
  description,
  context: field(ids, 'The sources, secrets, stores, handoffs and sessions that the LLM sees.'),
  tools: field(ids, 'The tools that the LLM can call.'),
  output: field(ids, 'The sinks, stores and handoffs that its answer goes to.'),
  delegates: field(ids, 'The sessions that it calls.'),
  uses: field(ids, 'The supplies that it is made of.'),
  startedBy: field(who, 'Who can start it. Default: anyone.'),
});

const allowEntry = z.union([text, z.strictObject({ to: text, readers: z.optional(z.enum([...WHO, 'owner'])) })]);

const control = z.strictObject({
  description,
  kind: z.enum(CONTROL_KINDS).check(z.describe('What it does.')),
  on: ids.check(z.describe('The elements that it applies to.')),
  in: field(ids, 'The sessions in which it applies. Default: all.'),
  config: field(
    text,
    'The store that holds its setting. If untrusted text reaches that store, the control does not count.',
  ),
  allow: field(z.array(allowEntry), 'For an allowlist: the hosts, addresses or names that it allows.'),
  when: field(z.enum(['always', 'steered']), 'For an approval: when the runtime guard asks. Default: always.'),
});

const decision = {
  owner: text,
  until: z.iso.date().check(z.describe('The last day on which it holds.')),
  reason: text,
};

const acceptance = z.strictObject({
  finding: text.check(z.describe('The id of one finding.')),
  severity: z.enum(SEVERITIES).check(z.describe('The acceptance ends if the finding gets worse than this.')),
  ...decision,
});

const causeAcceptance = z.strictObject({
  cause: text.check(z.describe('The id of the cause that was decided on.')),
  ...decision,
  findings: z
    .record(text, z.enum(SEVERITIES))
    .check(z.describe('The findings that it had, with their severities. Any other, or a worse one, is open.')),
});

export const elementSchemas = {
  sources: source,
  secrets: secret,
  stores: store,
  supplies: supply,
  tools: tool,
  sinks: sink,
  handoffs: handoff,
  sessions: session,
  controls: control,
};

const section = <T extends z.ZodMiniType>(
  element: T,
  about: string,
): z.ZodMiniOptional<z.ZodMiniRecord<typeof text, T>> => field(z.record(text, element), about);

export const modelFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  edgecut: z.literal(FORMAT_VERSION).check(z.describe('The version of this format.')),
  name: z.optional(z.string()),
  description,
  include: field(ids, 'Further threat-model files, relative to this one.'),
  exclude: field(ids, 'Paths not to scan, written as in .gitignore.'),
  packs: field(ids, 'Knowledge packs of your own, relative to this file.'),
  repository: field(repositorySettingsSchema, 'Repository settings that workflow files cannot show.'),
  sources: section(source, 'Text that can reach an LLM.'),
  secrets: section(secret, 'Credentials and other values that must never leave.'),
  stores: section(store, 'Memory, indexes, queues, caches and files.'),
  supplies: section(supply, 'LLMs, data sets, packages, servers and instructions from elsewhere.'),
  tools: section(tool, 'What an LLM can call.'),
  sinks: section(sink, 'Places where output is shown or run.'),
  handoffs: section(handoff, 'Output that ordinary code validates.'),
  sessions: section(session, 'One entry for each LLM context.'),
  controls: section(control, 'What stands between a session and its effects.'),
  accept: field(z.array(z.union([acceptance, causeAcceptance])), 'Risks that someone has accepted.'),
  fix: field(fixSettingsSchema, 'Costs and limits for `edgecut fix`.'),
  runtime: field(runtimeSettingsSchema, 'Settings of the runtime guard.'),
});

export type ElementOf<S extends Section> = z.infer<(typeof elementSchemas)[S]>;
export type Source = ElementOf<'sources'>;
export type Secret = ElementOf<'secrets'>;
export type Store = ElementOf<'stores'>;
export type Supply = ElementOf<'supplies'>;
export type Tool = ElementOf<'tools'>;
export type Sink = ElementOf<'sinks'>;
export type Handoff = ElementOf<'handoffs'>;
export type Session = ElementOf<'sessions'>;
export type Control = ElementOf<'controls'>;
export type AllowEntry = z.infer<typeof allowEntry>;
export type Acceptance = z.infer<typeof acceptance>;
export type CauseAcceptance = z.infer<typeof causeAcceptance>;

/** A model as it is written. */
export type ModelFile = z.infer<typeof modelFileSchema>;

/** A checked model. It is plain data in the shape of the file, with every section present and no default filled in. */
export type Model = ModelFile & { [S in Section]: Record<string, ElementOf<S>> };
