import { remembered } from '../../../core/collections.ts';
import { listed } from '../../../core/fix/candidate.ts';
import type { Remedy } from '../../../core/model/details.ts';
import type { Document, KeyPath } from '../../../files/document.ts';
import type { LlmCall } from '../runner/call.ts';
import { CACHE, releasesIn, restoresCache } from '../runner/privileges.ts';
import { mapping } from '../syntax/workflow.ts';
import { Draft } from './draft.ts';

/** False where the step would then leave its job without something that no later step makes. */
function stopRestoring(draft: Draft, path: KeyPath): boolean {
  const { uses, with: given } = draft.at(path);
  const inputs = mapping(given);
  const action = String(uses);
  if (!action.includes('setup')) {
    draft.disableStep(path, 'No cache is restored.');
    const isForOneRun = 'restore-keys' in inputs ? /run_(?:id|number)/ : /run_(?:id|number)|\.sha\b/;
    return !inputs['fail-on-cache-miss'] && !isForOneRun.test(String(inputs.key));
  }
  // Most of these actions cache unless they are told not to, and the others name a package manager.
  const off =
    typeof inputs.cache === 'string' && inputs.cache !== 'true' && !action.includes('setup-go') ? "''" : 'false';
  draft.set([...path, 'with'], {
    ['enable-cache' in inputs ? 'enable-cache' : 'cache']: off,
    ...(/setup-node@(?!v[1-4]\b)/.test(action) && { 'package-manager-cache': 'false' }),
  });
  // That input installs the gems too.
  return !inputs['bundler-cache'];
}

/** For a job whose code has nothing left to take but the cache. */
export function closeCache(calls: readonly LlmCall[]): Remedy | undefined {
  const reaches = calls.flatMap(({ step, tools, outlets }) => [
    ...tools.map((tool) => ({ ...tool, step })),
    ...outlets,
  ]);
  const job = reaches.find(({ privilege }) => privilege?.startsWith(CACHE))?.step.job;
  if (!job) return undefined;
  const releases = [...releasesIn(job.run.repository)];
  const drafts = new Map<Document, Draft>();
  const isDone = releases
    .flatMap(([, { steps }]) => steps.filter(({ node }) => restoresCache(node)).reverse())
    .every(({ place: { document, path } }) =>
      stopRestoring(
        remembered(drafts, document, () => new Draft(document)),
        path,
      ),
    );
  const edits = [...drafts.values()].map((draft) => draft.edits());
  if (isDone && edits.every((each) => each !== undefined)) {
    const files = [...new Set(releases.map(([path]) => `\`${path.replace(/.*\//, '')}\``))];
    return {
      kind: 'move-secret',
      summary: `Restore no cache in the jobs of ${listed(files)} that publish or hold a secret, since the LLM's code can write to it. \`cache-mode: read\` on the LLM's job would do instead, but actionlint 1.7.12 rejects that key.`,
      loses: 'Those jobs download and build everything anew, so they take longer.',
      edits: edits.flat(),
    };
  }
  const draft = new Draft(job.place.document);
  draft.set(job.place.path, { 'cache-mode': 'read' });
  const own = draft.edits();
  const loses = 'The job no longer saves a cache, and actionlint 1.7.12 rejects that key, though GitHub knows it.';
  return (
    own && {
      kind: 'move-secret',
      summary: 'Set `cache-mode: read`, since a release depends on its cache.',
      loses,
      edits: own,
    }
  );
}
