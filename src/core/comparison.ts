import type { Severity } from './model/vocabulary.ts';
import type { Finding, Verdict } from './report.ts';

export interface WorsenedFinding {
  finding: Finding;
  was: Pick<Finding, 'severity' | 'status' | 'certainty'>;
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
