import type { Remedy } from '../../../core/model/details.ts';
import type { Outlet } from '../runner/call.ts';
import type { Step } from '../runner/state.ts';
import { mapping } from '../syntax/workflow.ts';
import { block, Draft } from './draft.ts';
import { indexOf, isInJob, listOf, siblingsOf, unused } from './steps.ts';

/** Makes the steps after one, and their job's outputs, read these variables from the outputs of the step `id`. */
export function readFromOutputs(draft: Draft, step: Step, id: string, names: readonly string[]): void {
  const list = listOf(step);
  const rewrite = (text: unknown): string =>
    String(text).replace(new RegExp(`(?<![\\w.])env\\.(${names.join('|')})\\b`, 'g'), `steps.${id}.outputs.$1`);
  const rewriteIn = (path: (string | number)[], values: Record<string, unknown>): void => {
    for (const [key, value] of Object.entries(values)) {
      const text = rewrite(value);
      if (typeof value === 'string' && text !== value)
        draft.set(path, { [key]: text.includes('\n') ? block(text) : JSON.stringify(text) });
    }
  };
  if (isInJob(step)) rewriteIn([...list.slice(0, 2), 'outputs'], mapping(step.job.node.outputs));
  for (const [at, node] of siblingsOf(step).entries()) {
    if (at <= indexOf(step)) continue;
    const path = [...list, at];
    rewriteIn(path, node);
    for (const key of ['with', 'env']) rewriteIn([...path, key], mapping(node[key]));
    // A script in a file may read any variable.
    const text = JSON.stringify(draft.at(path));
    const reads = (variable: string): boolean =>
      new RegExp(`(?<!outputs\\.)\\b${variable}\\b|\\.(?:sh|py|[cm]?[jt]s)\\b`).test(text) &&
      !(variable in mapping(node.env));
    const given = names.filter(reads).map((variable) => [variable, `\${{ steps.${id}.outputs.${variable} }}`]);
    draft.set([...path, 'env'], Object.fromEntries(given));
  }
}

/** Whoever writes a line of `$GITHUB_ENV` can set `BASH_ENV` or `LD_PRELOAD`. A line of `$GITHUB_OUTPUT` is only data. */
export function outputInsteadOfExport({ step, name }: Outlet): Remedy | undefined {
  const script = String(step.node.run ?? '');
  if (!name.includes('$GITHUB_ENV') || !script.includes('GITHUB_ENV')) return undefined;
  const assigned = script.matchAll(/(?:(?:echo|printf|write|print)\b[ (f-]*["'`]?|["'`])(\w+)(?:=|<<)/g);
  const names = [...new Set([...assigned].map(([, variable]) => variable as string))];
  const steps = siblingsOf(step);
  const id = String(
    step.node.id ??
      unused(
        'reply',
        steps.map((other) => other.id),
      ),
  );
  const draft = new Draft(step.place.document);
  readFromOutputs(draft, step, id, names);
  draft.set(step.place.path, {
    run: block(script.replaceAll('GITHUB_ENV', 'GITHUB_OUTPUT')),
    ...(step.node.id === undefined && { id }),
  });
  const edits = names.length > 0 ? draft.edits() : undefined;
  const summary =
    'Write the reply to `$GITHUB_OUTPUT` in place of `$GITHUB_ENV`, and hand it to the steps that use it.';
  return edits && { kind: 'escape', summary, edits };
}
