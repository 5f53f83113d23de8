import type { SecretTaint } from '../values/taint.ts';
import { isSecret, isText, union } from '../values/taint.ts';
import { taintsOf } from '../values/value.ts';
import { BUILD, COMMENT, can, NETWORK, PRINT, PUSH, READ, READ_DISK, RUN } from './acts.ts';
import type { Grant, Tool } from './call.ts';
import { isInside, WORKSPACE } from './files.ts';
import { pushCredential } from './outlets.ts';
import { noteDefaultScopes, privilegeIn } from './privileges.ts';
import type { Step } from './state.ts';

/** What each grant comes to in its job. */
export function toolsOf({ job }: Step, grants: readonly Grant[], environment: readonly SecretTaint[]): Tool[] {
  const { written, checkouts } = job.files;
  const secretsUnder = (folder: string, refuses?: Grant['refuses']): readonly SecretTaint[] =>
    taintsOf(
      [...written].flatMap(([path, value]) => (isInside(path, folder) && !refuses?.(path) ? [value] : [])),
    ).filter(isSecret);
  const editsProject = grants.some(({ acts }) =>
    acts.some(
      ({ trait, target = WORKSPACE }) =>
        trait === 'files' && isInside(target, WORKSPACE) && !/\.(?:md|txt)$/.test(target),
    ),
  );
  const runsProjectCode = editsProject || [...checkouts].some((folder) => written.get(folder)?.taints.some(isText));
  const possible = [RUN, ...(pushCredential(job, environment) ? [PUSH] : []), NETWORK, COMMENT];
  return grants.map((grant): Tool => {
    const act = can(grant, BUILD) && runsProjectCode ? RUN : possible.find((each) => can(grant, each));
    const folder = can(grant, READ_DISK) ? '' : can(grant, READ) ? WORKSPACE : undefined;
    let reads = folder === undefined ? [] : secretsUnder(folder, grant.refuses);
    if (act === RUN || can(grant, PRINT)) reads = union(environment, secretsUnder(''));
    if (act === PUSH || reads.some(({ isJobToken }) => isJobToken)) noteDefaultScopes(job);
    return act === RUN
      ? { grant, act, reads: union(reads, job.secrets()), privilege: reads[0]?.name ?? privilegeIn(job) }
      : { grant, act, reads };
  });
}
