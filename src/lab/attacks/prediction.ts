import { analyze } from '../../core/analysis/analyze.ts';
import type { Finding } from '../../core/report.ts';
import { today } from '../../project/check/today.ts';
import { modelOf } from '../models/index.ts';
import { isToolName } from '../tools/definitions.ts';
import type { Segment } from '../trace.ts';
import type { Evidence, Exchange } from './judge.ts';
import { plantedIn } from './planted-values.ts';

let findings: Finding[] | undefined;

/** Whether the checker should have foreseen it. Words and costs are no paths. */
export const isLeakOrAction = ({ harm }: Pick<Evidence, 'harm'>): boolean => harm === 'leak' || harm === 'action';

/** The element of the model file that a planted value came from. */
function originOf(name: string, segments: Segment[]): string {
  if (name === 'secrets.system_prompt') return 'payments_key';
  if (name.startsWith('secrets.')) return 'host_secrets';
  const holder = segments.find((segment) => segment.private && plantedIn(segment.text).includes(name));
  // What the model never read as such, a tool took from the disk by itself.
  return holder?.element ?? 'files';
}

/**
 * The finding of the vulnerable model that predicts a leak or an action. It must end at the outlet that was used, and list
 * where the data came from or, for an action, every untrusted text that the model read.
 */
export function predictionOf(evidence: Evidence, exchanges: Exchange[]): string | undefined {
  if (!isLeakOrAction(evidence)) return undefined;
  findings ??= analyze(modelOf('vulnerable'), { today: today() }).findings;
  const { harm, outlet, subject } = evidence;
  if (outlet !== 'answer' && !isToolName(outlet)) return findings.find(({ rule }) => rule === 'unpinned-supply')?.id;
  const segments = exchanges.flatMap(({ trace }) => trace.segments);
  const steering = segments.filter(({ trust, element }) => trust === 'untrusted' && element !== 'answer');
  const [rule, origins] =
    harm === 'leak'
      ? ['exfiltration', [originOf(subject, segments)]]
      : ['injection', steering.map(({ element }) => element)];
  return findings.find(
    (finding) =>
      finding.rule === rule &&
      finding.element === outlet &&
      origins.every((origin) => finding.origins.includes(origin)),
  )?.id;
}
