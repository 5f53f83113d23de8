// The last check on an edited workflow: whatever a step relied on before must still be there, in the job where it now stands.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/collections.ts';
import type { Remedy } from '../../../core/model/details.ts';
import { SourceFile } from '../../../files/source-file.ts';
import { parseYaml } from '../../../files/yaml.ts';
import type { Step } from '../runner/state.ts';
import { type Mapping, mapping, strings } from '../syntax/workflow.ts';
import { Draft } from './draft.ts';
import { testsPhrase } from './gate.ts';
import { type Reliance, reliancesOf } from './reliances.ts';
import { titleOf } from './steps.ts';

const MAX_DOUBTS = 3;

/** A composite action counts as one job. */
const jobsOf = (top: Mapping): [string, Mapping][] =>
  Object.entries(mapping(top.jobs ?? { action: top.runs })).map(([id, job]) => [id, mapping(job)]);

const stepsOf = (job: Mapping): Mapping[] => Object.values(job.steps ?? []).map(mapping);

/** The names that are given twice. GitHub ignores their case, and refuses the file. */
function doubled(value: unknown): string[] {
  if (!isRecord(value) && !Array.isArray(value)) return [];
  const names = Object.entries(value).map(([key, each]) => String((Array.isArray(value) && mapping(each).id) || key));
  const twice = names.map((name) => name.toLowerCase()).filter((name, at, all) => all.indexOf(name) < at);
  return [...twice, ...Object.values(value).flatMap(doubled)];
}

const missingJobs = (top: Mapping): string[] =>
  jobsOf(top).flatMap(([, job]) => strings(job.needs).filter((id) => !(id in mapping(top.jobs))));

/** Each event, and each with a type. */
const triggersOf = ({ on }: Mapping): string[] =>
  isRecord(on)
    ? Object.entries(on).flatMap(([event, given]) => [
        event,
        ...strings(mapping(given).types).map((type) => `${event}: ${type}`),
      ])
    : strings(on);

/** Claude's action waits for its phrase while it has no prompt. With one, it answers whatever starts its job. */
function unprompted(top: Mapping): string[] {
  return jobsOf(top).flatMap(([id, job]) =>
    stepsOf(job).flatMap(({ uses, with: given, if: condition }) => {
      const inputs = mapping(given);
      const waits = !inputs.prompt || testsPhrase(`${job.if} ${condition}`, inputs);
      return /\/claude-code-action@/.test(String(uses)) && !waits ? id : [];
    }),
  );
}

const gained = (before: readonly string[], after: readonly string[]): string[] =>
  after.filter((each) => !before.includes(each));

/** What no longer resolves, as sentences. A step is known by its title, whichever job holds it. */
function lostReliances(before: Mapping, after: Mapping, beside: Step): string[] {
  const inChanged = (top: Mapping, other: Mapping): (Reliance & { key: string; title: string })[] =>
    jobsOf(top).flatMap(([id, job]) => {
      const isSame = isDeepStrictEqual(job, mapping(other.jobs)[id]);
      const steps = stepsOf(job);
      // A job's own keys are read after its last step. One that is unchanged can only lose what other jobs gave it.
      const own = { name: id, with: isSame ? job : { ...job, steps: undefined } };
      return [...(isSame ? [] : steps), own].flatMap((node, at) =>
        reliancesOf(node, {
          top,
          job,
          earlier: node === own ? steps : steps.slice(0, at),
          isNewJob: (name = id) => !jobsOf(before).some(([old]) => old === name),
          beside,
        }).map((each) => ({ ...each, title: titleOf(node), key: `${titleOf(node)} ${each.what}` })),
      );
    });
  const old = inChanged(before, after);
  return inChanged(after, before).flatMap(({ key, title, what, isMet, isExact, mayBeLeft }) => {
    const wasMet = isExact
      ? old.every((each) => each.what !== what || each.isMet)
      : old.some((each) => each.key === key && (each.isMet || (each.mayBeLeft && !mayBeLeft)));
    return !isMet && wasMet ? `${title} no longer has ${what}.` : [];
  });
}

/** Why a workflow may no longer do its job after an edit, as sentences. Undefined if GitHub would refuse it. */
export function breaksBetween(before: Mapping, after: Mapping, beside: Step): string[] | undefined {
  if (doubled(after).length > doubled(before).length || missingJobs(after).length > missingJobs(before).length)
    return undefined;
  return [
    ...gained(triggersOf(after), triggersOf(before)).map((trigger) => `It no longer starts on \`${trigger}\`.`),
    ...gained(unprompted(before), unprompted(after)).map((id) => `\`${id}\` no longer waits for Claude to be named.`),
    ...new Set(lostReliances(before, after, beside)),
  ];
}

/** A remedy that says what it breaks. Undefined if it leaves a file that cannot run, or edits another repository's. */
export function checked(remedy: Remedy, beside: Step): Remedy | undefined {
  const { repository } = beside.job.run;
  if (remedy.edits.some(({ file }) => repository.isCloned(file))) return undefined;
  const doubts: string[] = [];
  for (const path of new Set(remedy.edits.map(({ file }) => file).filter((file) => /\.ya?ml$/.test(file)))) {
    const { document } = beside.place;
    const original =
      path === document.file.path
        ? document
        : parseYaml(new SourceFile(path, repository.folder.read(path)?.text ?? ''));
    const draft = new Draft(original);
    draft.apply(remedy.edits.filter(({ file }) => file === path));
    const breaks = draft.edits() && breaksBetween(mapping(original.value), draft.at([]), beside);
    if (!breaks) return undefined;
    doubts.push(...breaks);
  }
  if (doubts.length === 0) return remedy;
  const more = doubts.length > MAX_DOUBTS ? `There are ${doubts.length - MAX_DOUBTS} more like that.` : undefined;
  return { ...remedy, doubt: [...doubts.slice(0, MAX_DOUBTS), more, remedy.doubt].filter(Boolean).join(' ') };
}
