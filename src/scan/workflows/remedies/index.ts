import type { Remedy } from '../../../core/model/details.ts';
import { COMMENT, can, EDIT, RUN } from '../runner/acts.ts';
import type { LlmCall } from '../runner/call.ts';
import type { Change } from '../syntax/place.ts';
import { restrainAider } from './aider.ts';
import { closeCache } from './caches.ts';
import { checked } from './continuity.ts';
import { editsFor } from './edits.ts';
import { outputInsteadOfExport } from './exported.ts';
import { holdForReviewers, keepToStaff, waitForLabel } from './gate.ts';
import { holdKey, isolateJob } from './isolate/index.ts';
import { lossOf } from './losses.ts';
import { leaveMergeToPerson } from './merges.ts';
import { passThroughEnvironment } from './paste.ts';
import { splitJob } from './split/index.ts';
import { keepServerOnly } from './split/server-only.ts';
import { outermost } from './steps.ts';

function changesFor({ changes, tools, outlets }: LlmCall): (Change | undefined)[] {
  const editsMatter =
    outlets.some(({ kind }) => kind === 'code' || kind === 'push') || tools.some(({ act }) => act === RUN);
  const dangerous = tools.filter(
    ({ act, reads, grant }) => (act && act !== COMMENT) || reads.length > 0 || (editsMatter && can(grant, EDIT)),
  );
  return [
    ...tools.flatMap(({ reads }) => reads.map(({ change }) => change)),
    ...dangerous.map(({ grant }) => grant.change),
    ...changes,
  ];
}

/** The edits to the files that may cut a session's worst edges. Whoever applies one proves it by scanning again. */
export function remediesFor(calls: readonly LlmCall[]): Remedy[] {
  const split = splitJob(calls);
  const remedies = [
    ...calls.flatMap(({ outlets }) =>
      outlets.flatMap((each) => [passThroughEnvironment(each), outputInsteadOfExport(each)]),
    ),
    // The agent that keeps no tool is the safer one, and comes first where it surely does the same job.
    ...(split?.isExact ? [split.remedy, isolateJob(calls)] : [isolateJob(calls), split?.remedy]),
    closeCache(calls),
    leaveMergeToPerson(calls),
    holdKey(calls),
    keepServerOnly(calls),
    restrainAider(calls[0] as LlmCall),
    holdForReviewers(calls),
    ...calls.flatMap((call) =>
      changesFor(call).map((change) => {
        const edits = change && editsFor(change);
        return edits && { kind: change.kind, summary: change.summary, ...lossOf(change, call, calls), edits };
      }),
    ),
    waitForLabel(calls),
    keepToStaff(calls),
  ];
  const distinct = new Map(remedies.flatMap((remedy) => (remedy ? [[JSON.stringify(remedy.edits), remedy]] : [])));
  return [...distinct.values()].flatMap((remedy) => checked(remedy, outermost((calls[0] as LlmCall).step)) ?? []);
}
