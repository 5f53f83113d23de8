import { readingOf } from '../../../clients/acts.ts';
import { Flags } from '../../../clients/flags.ts';
import { filesOf, permissionsOf, type Start } from '../../../clients/index.ts';
import type { ClientId } from '../../../clients/locations.ts';
import { fitsAnyPath } from '../../../clients/patterns.ts';
import { onlyLists, type Permission, type Permissions, runsUnasked } from '../../../clients/permissions.ts';
import { Setting } from '../../../clients/setting.ts';
import { InputError } from '../../../core/errors.ts';
import { isPublicEntry } from '../../../core/model/allowlist.ts';
import { FETCH, NETWORK, RUN } from '../runner/acts.ts';
import type { Arguments } from '../runner/arguments.ts';
import type { Grant } from '../runner/call.ts';
import type { Command } from '../runner/command.ts';
import type { Step } from '../runner/state.ts';
import { Place } from '../syntax/place.ts';
import { isText } from '../values/taint.ts';
import type { Value } from '../values/value.ts';
import { approvedBy } from './agent.ts';
import { givenAt, JobProject, PlaceAnchor } from './job-project.ts';
import { actsOf, isRareUseOfGh } from './tool-acts.ts';

export const flagsOf = ({ words }: Arguments, place: Place): Flags =>
  new Flags(
    words.map(({ text }) => text),
    new PlaceAnchor(place),
  );

export const variablesOf =
  (env: ReadonlyMap<string, Value>, { place }: Step) =>
  (name: string): Setting =>
    env.has(name) ? givenAt(env.get(name)?.text, place).as(env.get(name)?.text, name) : Setting.NONE;

/** The version of a package that the workflow installs, if it names one. */
export function installedVersion({ place }: Step, name: string): string | undefined {
  const { text } = place.document.file;
  const at = text.indexOf(`${name}@`);
  return at < 0 ? undefined : /^\d+\.\d+(?:\.\d+)?/.exec(text.slice(at + name.length + 1, at + name.length + 20))?.[0];
}

export interface StepStart extends Start {
  project: JobProject;
}

/** How a command starts a client. */
export function startedBy({ step, args, env, path }: Command, renamed?: (path: string) => string): StepStart {
  return {
    project: new JobProject(step, path('.'), renamed),
    flags: flagsOf(args, step.place),
    env: variablesOf(env(), step),
  };
}

function placeOf(setting: Setting | undefined): Place | undefined {
  const { anchor, document, path, written } = setting?.place ?? {};
  const place = anchor instanceof PlaceAnchor ? anchor.place : document && new Place(document, path);
  return written ? place?.at(written) : place;
}

/** A grant that is written in the workflow is taken back there, in the words that it has. */
function remedyOf({ setting, undo, rule, advice }: Permission): Pick<Grant, 'place' | 'advice' | 'change'> {
  const place = placeOf(setting);
  const [first] = undo ?? [];
  const { written, scope } = first?.setting.place ?? {};
  if (!place || !first || !written) return { place, advice };
  if (rule && first.value === undefined)
    return {
      place,
      change: { kind: 'remove-tool', summary: `Take \`${written}\` off the allowed tools.`, place, text: '' },
    };
  if (scope !== 'given' || (first.value === false && !written.startsWith('-'))) return { place, advice };
  return approvedBy(written, place, written.startsWith('-') ? '' : String(first.value ?? ''));
}

function grantsFor(tool: Permission, project: JobProject): Grant[] {
  const { kind, pattern, sandbox, spares = [] } = tool;
  if (onlyLists(tool)) return [];
  const name =
    sandbox && !pattern
      ? `sandboxed ${tool.name}`
      : kind === 'server'
        ? tool.name.replace(/__\*$/, '')
        : (tool.rule ?? tool.name);
  const grant: Grant = { name, ...actsOf(tool, project), ...remedyOf(tool) };
  if (grant.acts.length === 0 && !grant.isUnknown && (tool.rule === undefined || kind === 'hook')) return [];
  if (kind === 'read' && spares.length > 0) grant.refuses = (path) => fitsAnyPath(spares, path);
  if (sandbox?.hosts.some(isPublicEntry))
    return [
      grant,
      {
        name: 'network',
        acts: [NETWORK, FETCH],
        place: grant.place,
        advice: "Turn the sandbox's network access off.",
      },
    ];
  const isQuiet = !grant.isUnknown && grant.acts.every((act) => act === FETCH);
  if (
    kind !== 'shell' ||
    !pattern?.includes('*') ||
    !isQuiet ||
    !readingOf(tool, project.context.packs).acts.some(isRareUseOfGh)
  )
    return [grant];
  const advice = `With further arguments, \`gh\` prints variables (\`--jq env\`) and reaches any host (\`-R HOST/a/b\`). Allow the exact command, or fetch the text in an earlier step.`;
  return [{ ...grant, acts: [...grant.acts, NETWORK], assumed: true, advice }];
}

/** Where a pull request is checked out, its author wrote the client's settings, and these can start commands. */
function forkGrants({ obeys }: Permissions, step: Step, folder: string): Grant[] {
  const isFork = (): boolean =>
    step.job.files
      .around(folder)
      .some(
        ([path, { taints }]) =>
          step.job.files.checkouts.has(path) &&
          path.length <= folder.length &&
          taints.some((taint) => isText(taint) && taint.writers === 'anyone'),
      );
  // Gemini CLI takes all that it obeys from these two.
  const isCleared = (): boolean =>
    obeys?.file === '.gemini/settings.json' &&
    ['.gemini', '.env'].every((name) => step.job.files.removed.has(`${folder}/${name}`));
  if (!obeys || !isFork() || isCleared()) return [];
  const advice = `A pull request can bring its own \`${obeys.file}\`. Check it out into a subfolder, and run the agent above that.`;
  const tools: Grant = { name: "the pull request's tools", acts: [], isUnknown: true, advice };
  return obeys.level === 'possible' ? [tools] : [{ name: "the pull request's hooks", acts: [RUN], advice }, tools];
}

const NO_PERMISSIONS: Permissions = { tools: [], servers: [] };

export interface Granted {
  grants: Grant[];
  permissions: Permissions;
}

function tryReading(client: ClientId, start: Start): Permissions | InputError {
  try {
    return permissionsOf(client, { ...start, headless: true }) ?? NO_PERMISSIONS;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** What a client permits by those of its files, flags and variables that can be read. */
function readablePart(client: ClientId, start: Start): Permissions {
  const bare = { ...start, files: [], flags: Flags.NONE, env: () => Setting.NONE };
  const isReadable = (part: Partial<Start>): boolean =>
    !(tryReading(client, { ...bare, ...part }) instanceof InputError);
  const { flags = bare.flags, env = bare.env, files = filesOf(client, start.project) } = start;
  const part = tryReading(client, {
    ...bare,
    files: files.filter((file) => isReadable({ files: [file] })),
    flags: Flags.join(...flags.split().filter((flag) => isReadable({ flags: flag }))),
    ...(isReadable({ env }) && { env }),
  });
  return part instanceof InputError ? NO_PERMISSIONS : part;
}

/** What a client may do in a step, where nobody is there to approve a call. */
export function grantsOf(client: ClientId, step: Step, start: StepStart, restoresSettings = false): Granted {
  const whole = tryReading(client, start);
  const permissions = whole instanceof InputError ? readablePart(client, start) : whole;
  const tools = new Set(
    [permissions, ...(permissions.subagents ?? [])].flatMap((agent) => agent.tools.filter(runsUnasked)),
  );
  const seen = new Set<string>();
  const grants = [...tools].flatMap((tool) =>
    // Of the built-in tools that no rule names, one stands for those that do the same.
    grantsFor(tool, start.project).filter(({ name, acts, isUnknown }) => {
      const does = `${tool.pattern ?? tool.kind} ${isUnknown} ${JSON.stringify(acts)}`;
      const keys = [name, ...(tool.rule || tool.server || tool.kind === 'unknown' ? [] : [does])];
      const isNew = keys.every((key) => !seen.has(key));
      for (const key of [name, does]) seen.add(key);
      return isNew;
    }),
  );
  const ofFork = restoresSettings ? [] : forkGrants(permissions, step, start.project.folder);
  if (!(whole instanceof InputError)) return { grants: [...grants, ...ofFork], permissions };
  const advice = whole.problems[0]?.message;
  const unread: Grant = { name: 'settings that could not be read', acts: [FETCH], isUnknown: true, advice };
  // What is unread may be there to take away a tool that the client has by default.
  const known = grants.map((grant) => (grant.place ? grant : { ...grant, assumed: true }));
  return { grants: [...known, ...ofFork, unread], permissions };
}
