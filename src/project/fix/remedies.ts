import { fails } from '../../core/analysis/analyze.ts';
import { appendTo } from '../../core/collections.ts';
import { type Pricing, pricing, totalCost } from '../../core/fix/costs.ts';
import type { Change } from '../../core/fix/plan.ts';
import type { Remedy } from '../../core/model/details.ts';
import { type Severity, severityRank } from '../../core/model/vocabulary.ts';
import type { Finding } from '../../core/report.ts';
import { redact } from '../../report/redact.ts';
import { MODEL_FILE_NAMES } from '../../scan/model-file/names.ts';
import { checkProject } from '../check/check.ts';
import { loadProject } from '../check/load.ts';
import { type Project, textOf } from '../check/project.ts';
import type { Target } from '../check/target.ts';
import { editedFolder, listingOnly, type Texts } from '../edit/folders.ts';
import { applySplices } from '../edit/splices.ts';

/** How many sets of remedies are tried for one session. */
const MAX_RESCANS = 60;
/** After this many, the search no longer goes through all subsets by cost, and builds on the best set so far. */
const THOROUGH_RESCANS = 24;

export interface Scan {
  project: Project;
  failing: Finding[];
}

/** Edits to scanned files, and the project as it is scanned with them. */
export interface Mending extends Scan {
  texts: Texts;
  changes: Change[];
  /** No cheaper set of the remedies closes these findings. */
  proved: boolean;
}

interface Attempt {
  texts: Texts;
  changes: Change[];
  /** The cost, with what puts a plan that loses something behind one that does not. */
  burden: number;
  /** The ids that failed before the last change. */
  before: string[];
  /** How bad those were. */
  weight: number;
}

/** Each is more than any plan costs, and than several of the one before. */
const BURDENS = { loss: 1e6, doubt: 1e7, wait: 1e8, end: 1e9 };

function burdenOfOne({ kind, form, loses, endsJob, doubt }: Change): number {
  if (endsJob) return BURDENS.end;
  if (loses && (kind === 'approval' || kind === 'narrow-writers')) return BURDENS.wait;
  // A split loses no more than it must. In doubt, the form in which the agent keeps its tools more often works.
  return (doubt ? BURDENS.doubt * (form ? 1 : 1.5) : 0) + (loses && kind !== 'split-session' ? BURDENS.loss : 0);
}

export const burdenOf = (changes: readonly Change[]): number =>
  changes.reduce((sum, change) => sum + burdenOfOne(change), totalCost(changes));

/** An edit that mends a bug counts, even where a milder finding keeps its id. */
const weightOf = (findings: readonly Finding[]): number =>
  findings.reduce((sum, { severity, weakness }) => sum + 2 * severityRank(severity) + (weakness ? 1 : 0), 0);

/** An edit to a generated file is lost when it is next generated. */
const isGenerated = (path: string, text: string): boolean =>
  /\.lock\.ya?ml$/.test(path) ||
  /^\s*(?:#|\/\/).*(?:\bgenerated\b.*\bdo not (?:edit|modify)|\bdo not (?:edit|modify)\b.*\bgenerated|@generated)/im.test(
    text.slice(0, 2000),
  );

const scanOf = (project: Project, failOn: Severity): Scan => ({
  project,
  failing: checkProject(project, failOn).findings.filter((finding) => fails(finding, failOn)),
});

/** The elements whose remedies may bear on findings: those on their paths, and all that their sessions hold. */
function elementsOf({ model }: Project, findings: readonly Finding[]): Set<string> {
  return new Set(
    findings.flatMap(({ element, path, steeringPath = [], origins, session = element }) => {
      const { context = [], tools = [], output = [], uses = [] } = model.sessions[session] ?? {};
      return [element, ...path, ...steeringPath, ...origins, session, ...context, ...tools, ...output, ...uses];
    }),
  );
}

function withRemedy(texts: Texts, { edits }: Remedy, project: Project): Texts {
  const edited = new Map(texts);
  for (const path of new Set(edits.map(({ file }) => file))) {
    const own = edits.filter(({ file }) => file === path);
    edited.set(path, applySplices(project.read(path)?.text ?? '', own));
  }
  return edited;
}

/** Tries the extractors' remedies, those that lose least first, and judges each by scanning the edited files again. */
export class Mender {
  readonly #target: Target;
  readonly #failOn: Severity;
  readonly #start: Scan;
  readonly #price: Pricing;
  readonly #modelFiles: string[];
  readonly #isLate: () => boolean;

  constructor(target: Target, project: Project, failOn: Severity, isLate: () => boolean) {
    this.#isLate = isLate;
    this.#target = target;
    this.#failOn = failOn;
    const hasRemedies = [...project.details.values()].some(({ remedies }) => remedies?.length);
    this.#start = hasRemedies ? scanOf(project, failOn) : { project, failing: [] };
    this.#price = pricing(project.model);
    this.#modelFiles = project.files.filter((path) => MODEL_FILE_NAMES.includes(path.split('/').at(-1) as string));
  }

  /** `avoided` has kinds and forms of change. */
  async mend(avoided: ReadonlySet<string>): Promise<Mending> {
    const { project } = this.#start;
    const texts = new Map<string, string>();
    const changes: Change[] = [];
    const filesSeen = new Set<string>();
    let proved = true;
    const bySession = new Map<string | undefined, Finding[]>();
    for (const finding of this.#start.failing) appendTo(bySession, finding.session, finding);
    for (const [session, findings] of bySession) {
      const details = [...elementsOf(project, findings)].flatMap((id) => project.details.get(id) ?? []);
      if (!details.some(({ remedies }) => remedies?.length)) continue;
      if (this.#isLate()) {
        proved = false;
        break;
      }
      const files = new Set(
        details.flatMap(({ span, trace = [] }) => [...(span ? [span] : []), ...trace].map(({ file }) => file)),
      );
      const best = await this.#search(session, files, texts, avoided);
      for (const [path, text] of best.texts) texts.set(path, text);
      changes.push(...best.changes);
      // Sessions that share a file may share a remedy, which a search by session does not weigh.
      proved &&= best.proved && ![...files].some((path) => filesSeen.has(path));
      for (const path of files) filesSeen.add(path);
    }
    const end = changes.length > 0 ? await this.#scan(this.#target, texts) : this.#start;
    if (end.project.problems.length > 0) return { ...this.#start, texts: new Map(), changes: [], proved: false };
    return { ...end, texts, changes, proved };
  }

  async #scan(target: Target, texts: Texts): Promise<Scan> {
    return scanOf(await loadProject({ ...target, folder: editedFolder(target.folder, texts) }), this.#failOn);
  }

  /** The session's own files, if they tell its whole story; else the whole folder. */
  async #scope(session: string | undefined, files: Set<string>, texts: Texts): Promise<[Target, Scan]> {
    const [whole, only] = [this.#target, [...files, ...this.#modelFiles]];
    // A trace in code names each file on its way. A workflow's does not name the modules of its scripts.
    const isInCode = this.#start.project.details.get(session ?? '')?.discoveredBy === 'source';
    const narrow = isInCode ? { ...whole, folder: listingOnly(whole.folder, only) } : { ...whole, only };
    const scan = await this.#scan(narrow, texts);
    const isEnough = scan.project.problems.length === 0 && (session ?? '') in scan.project.model.sessions;
    return isEnough ? [narrow, scan] : [whole, await this.#scan(whole, texts)];
  }

  async #search(
    session: string | undefined,
    files: Set<string>,
    earlier: Texts,
    avoided: ReadonlySet<string>,
  ): Promise<Attempt & { proved: boolean }> {
    const [scope, first] = await this.#scope(session, files, earlier);
    const others = new Set(first.failing.filter((finding) => finding.session !== session).map(({ id }) => id));
    const queue: Attempt[] = [{ texts: new Map(), changes: [], burden: 0, before: [], weight: 0 }];
    const seen = new Set<string>();
    let best = { attempt: queue[0] as Attempt, left: Number.POSITIVE_INFINITY };
    for (
      let attempt = queue.pop(), scans = 0;
      attempt && scans < MAX_RESCANS && !(scans > 1 && this.#isLate());
      attempt = queue.pop()
    ) {
      const state = JSON.stringify([...attempt.texts].sort());
      if (seen.has(state)) continue;
      seen.add(state);
      const { project, failing } = scans++ ? await this.#scan(scope, new Map([...earlier, ...attempt.texts])) : first;
      if (project.problems.length > 0) continue;
      const left = failing.filter(({ id }) => !others.has(id));
      creditLast(attempt, left);
      if (left.length === 0)
        return { ...attempt, proved: queue.every(({ changes }) => totalCost(changes) >= totalCost(attempt.changes)) };
      const weight = weightOf(left);
      if (weight < best.left) best = { attempt, left: weight };
      // The queue is taken from its end, and among equals the remedy that is offered first comes first.
      const next = this.#next(attempt, project, left).reverse();
      queue.push(
        ...next.filter(
          ({ changes }) => !changes.some(({ kind, form }) => avoided.has(kind) || avoided.has(form ?? kind)),
        ),
      );
      const isGreedy = scans >= THOROUGH_RESCANS;
      queue.sort((one, other) => (isGreedy && other.weight - one.weight) || other.burden - one.burden);
    }
    return { ...best.attempt, proved: false };
  }

  #next({ texts, changes }: Attempt, project: Project, left: Finding[]): Attempt[] {
    return [...elementsOf(project, left)].flatMap((target) => {
      // An element that an earlier change made has no line in the files as they are.
      const { span } = this.#start.project.details.get(target) ?? {};
      return (project.details.get(target)?.remedies ?? []).flatMap((remedy) => {
        const { kind, form, summary, loses, endsJob, doubt, edits } = remedy;
        const cost = this.#price(kind, target);
        if (cost === undefined || edits.some(({ file }) => isGenerated(file, textOf(project, file) ?? ''))) return [];
        const place = { file: span?.file ?? edits[0]?.file, line: span?.line };
        const all = [
          ...changes,
          {
            kind,
            form,
            target,
            cost,
            closes: [],
            summary: redact(summary),
            loses: loses && redact(loses),
            endsJob,
            doubt: doubt && redact(doubt),
            adds: [],
            discovered: true,
            exact: true,
            ...place,
          },
        ];
        return {
          texts: withRemedy(texts, remedy, project),
          changes: all,
          burden: burdenOf(all),
          before: left.map(({ id }) => id),
          weight: weightOf(left),
        };
      });
    });
  }
}

/** What the last change closed. An earlier one that closed nothing alone shares the credit. */
function creditLast(attempt: Attempt, left: readonly Finding[]): void {
  const closed = attempt.before.filter((id) => !left.some((finding) => finding.id === id));
  attempt.changes = attempt.changes.map((change) =>
    change.closes.length > 0 ? change : { ...change, closes: closed },
  );
}
