import { fails } from './analysis/analyze.ts';
import { consequenceRank, type Severity, severityRank, WHO } from './model/vocabulary.ts';
import type { Finding, Report, SessionReport, Verdict } from './report.ts';

export interface WorsenedFinding {
  finding: Finding;
  was: Pick<Finding, 'severity' | 'status' | 'certainty' | 'reach' | 'consequence'>;
}

/** A session that has all three letters and did not before. */
export interface ThirdLetter {
  session: string;
  /** Its earlier letters, on the same reading. Absent for a new session. */
  was?: string;
  /** `possible`: it has all three only when `unknown` is read as the worst case. */
  certainty: 'certain' | 'possible';
  /** An acceptance of its `rule-of-two` finding names an owner. Without one, it fails the gate. */
  accepted: boolean;
  file?: string;
  line?: number;
}

/** An edit to the model file that can make findings go away with no change to the real system. */
export interface Silencer {
  kind: 'acceptance' | 'control' | 'correction' | 'exclusion' | 'setting' | 'declaration';
  /** A finding id, an element id, a path pattern or a setting's name. */
  target: string;
  /** One sentence. It holds users' text. */
  message: string;
  file?: string;
  line?: number;
}

/** How a report differs from that of an earlier commit. */
export interface Comparison {
  /** As the user named it. */
  base: string;
  commit: string;
  /** The gate's verdict, which is also the report's. Findings that the base had do not count. */
  verdict: Verdict;
  failOn: Severity;
  new: Finding[];
  worse: WorsenedFinding[];
  /** As they were in the base. */
  fixed: Finding[];
  /** How many findings are no worse than they were. */
  unchanged: number;
  thirdLetters: ThirdLetter[];
  silencers: Silencer[];
  /** Files that could not be read in the base. What they hold now counts as new. */
  unreadInBase: string[];
}

const STATUSES = ['accepted', 'supervised', 'open'];
const REACHES = ['nobody', ...WHO];

export function isWorse(now: WorsenedFinding['was'], was: WorsenedFinding['was']): boolean {
  const exposed = STATUSES.indexOf(now.status) - STATUSES.indexOf(was.status);
  if (exposed > 0) return true;
  if (exposed < 0 && now.status === 'supervised') return false;
  if (now.severity !== was.severity) return severityRank(now.severity) > severityRank(was.severity);
  return (
    (now.certainty === 'certain' && was.certainty === 'possible') ||
    REACHES.indexOf(now.reach) > REACHES.indexOf(was.reach) ||
    consequenceRank(now.consequence) > consequenceRank(was.consequence)
  );
}

function thirdLetterOf(now: SessionReport, was: SessionReport | undefined, accepted: boolean): ThirdLetter[] {
  const certain = now.letters === 'ABC';
  const reading = certain ? 'letters' : 'possibleLetters';
  if (now[reading] !== 'ABC' || was?.[reading] === 'ABC') return [];
  const { id: session, file, line } = now;
  return [{ session, was: was?.[reading], certainty: certain ? 'certain' : 'possible', accepted, file, line }];
}

type Circumstances = Pick<Comparison, 'base' | 'commit' | 'silencers' | 'unreadInBase'>;

export function compareReports(before: Report, after: Report, circumstances: Circumstances): Comparison {
  const earlier = new Map(before.findings.map((finding) => [finding.id, finding]));
  const added: Finding[] = [];
  const worse: WorsenedFinding[] = [];
  const owned = new Set<string | undefined>();
  for (const finding of after.findings) {
    const was = earlier.get(finding.id);
    earlier.delete(finding.id);
    if (finding.rule === 'rule-of-two' && finding.status === 'accepted') owned.add(finding.session);
    if (!was) added.push(finding);
    else if (isWorse(finding, was)) {
      const { severity, status, certainty, reach, consequence } = was;
      worse.push({ finding, was: { severity, status, certainty, reach, consequence } });
    }
  }
  const sessions = new Map(before.sessions.map((session) => [session.id, session]));
  const thirdLetters = after.sessions.flatMap((now) => thirdLetterOf(now, sessions.get(now.id), owned.has(now.id)));
  const { failOn } = after;
  const isRefused =
    thirdLetters.some(({ accepted }) => !accepted) ||
    [...added, ...worse.map(({ finding }) => finding)].some((finding) => fails(finding, failOn));
  const needsReview = after.verdict !== 'pass' || circumstances.silencers.length > 0;
  return {
    ...circumstances,
    verdict: isRefused ? 'fail' : needsReview ? 'review' : 'pass',
    failOn,
    new: added,
    worse,
    fixed: [...earlier.values()],
    unchanged: after.findings.length - added.length - worse.length,
    thirdLetters,
  };
}
