import { posix } from 'node:path';
import { remembered } from '../../../core/collections.ts';
import type { Place } from '../syntax/place.ts';
import { mapping } from '../syntax/workflow.ts';
import { HOLE, join, unknown, type Value } from '../values/value.ts';
import { isInside, locate, pathsIn } from './files.ts';
import { publishes } from './outlets.ts';
import { fetchedText } from './prompt.ts';
import type { Step } from './state.ts';

export function uploadArtifact(step: Step): void {
  const { files, run } = step.job;
  const paths = pathsIn(step.input('path'));
  const artifact = remembered(run.artifacts, step.input('name').text, () => new Map<string, Value>());
  for (const path of paths) {
    const isFile = /\w\.\w+$/.test(path) && !path.includes('*');
    const entries: [string, Value][] = isFile
      ? [[path, files.read(path)]]
      : files.around(path).filter(([other]) => !other.includes('/.git/'));
    for (const [other, value] of entries) {
      const inside =
        other === path || !isInside(other, path)
          ? isFile || /\w\.\w+$/.test(other)
            ? posix.basename(other)
            : '*'
          : posix.relative(path, other);
      // With several paths, the folders that the artifact keeps depend on all of them.
      const name = paths.length > 1 ? `*${posix.basename(inside)}` : inside;
      artifact.set(name, join(artifact.get(name) ?? value, value));
      publishes(step, value.taints, step.place);
    }
  }
}

function sameName(wanted: string, name: string): boolean {
  const [start = '', other = ''] = [wanted, name].map((text) => text.split(new RegExp(`[*{ ${HOLE}]`))[0] ?? '');
  return (
    wanted === name || (start !== wanted && name.startsWith(start)) || (other !== name && wanted.startsWith(other))
  );
}

export function downloadArtifacts(
  step: Step,
  name: string | undefined,
  folder: string,
  fromOtherRun: boolean,
  place: Place,
): void {
  const { files, run } = step.job;
  for (const [own, artifact] of (fromOtherRun ? run.earlierArtifacts : run.artifacts) ?? []) {
    if (name && !sameName(name, own)) continue;
    for (const [path, value] of artifact) files.append(posix.join(folder, name === own ? path : `*${path}`), value);
  }
  if (fromOtherRun && step.scenario.event === 'workflow_run' && !run.earlierArtifacts)
    files.append(`${folder}/*`, unknown([fetchedText(step, "the earlier run's artifact", place)]));
}

export function downloadArtifact(step: Step): void {
  const runId = mapping(step.node.with)['run-id'];
  // Where this run has uploaded nothing, the earlier run's artifact is meant.
  const isOther =
    !step.action.startsWith('actions/') ||
    (step.scenario.event === 'workflow_run' && step.job.run.artifacts.size === 0) ||
    (runId !== undefined && !String(runId).includes('github.run_id'));
  downloadArtifacts(
    step,
    step.input('name').text || step.input('pattern').text,
    locate(step.input('path').text),
    isOther,
    step.place,
  );
}
