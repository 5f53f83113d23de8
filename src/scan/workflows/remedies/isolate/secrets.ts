import type { Step } from '../../runner/state.ts';
import { type Mapping, mapping } from '../../syntax/workflow.ts';
import type { Draft } from '../draft.ts';
import { listOf, siblingsOf } from '../steps.ts';

const SECRET = /(?<![\w.-])secrets\.([\w-]+)/g;
const EXPRESSION = /\$\{\{.*?\}\}/gs;
const MINTED = /\bsteps\.[\w-]+\.outputs\.token\b/g;
const APP_NAME = /\$\{\{ *steps\.[\w-]+\.outputs\.app-slug *\}\}/g;
const TOKEN_NAME = /^(?:(?:gh|github)[_-]\w*(?:token|pat)|(?:repo[_-])?token)$/i;

export const secretsIn = (value: unknown): string[] =>
  [...(JSON.stringify(value ?? '').match(EXPRESSION) ?? []).join().matchAll(SECRET)].map(([, name]) => name as string);

/** Puts what `instead` gives in the place of each secret in a text's expressions. Undefined leaves it. */
export const replaceSecrets = (text: string, instead: (name: string) => string | undefined): string =>
  text.replace(EXPRESSION, (expression) => expression.replace(SECRET, (whole, name) => instead(name) ?? whole));

export const sharedVariables = ({ job }: Step): Mapping => ({
  ...mapping(job.workflow.top.env),
  ...mapping(job.node.env),
});

/** The secrets that a job gives as a GitHub token, but for its own. */
export function tokensOf(step: Step): string[] {
  const holders = [sharedVariables(step), ...siblingsOf(step).flatMap((node) => [node.env, node.with].map(mapping))];
  return holders
    .flatMap(Object.entries)
    .flatMap(([name, value]) => (TOKEN_NAME.test(name) ? secretsIn(value) : []))
    .filter((name) => name !== 'GITHUB_TOKEN');
}

/** The GitHub token that a step is given, as it is written, where that is not the job's own. */
export function otherToken(step: Step): string | undefined {
  const tokens = tokensOf(step);
  return Object.values({ ...sharedVariables(step), ...mapping(step.node.env), ...mapping(step.node.with) })
    .map(String)
    .filter((value) => /^\$\{\{[^}]*\}\}$/.test(value))
    .find((value) => value.search(MINTED) >= 0 || secretsIn(value).some((name) => tokens.includes(name)));
}

/** Gives the steps at `positions`, and the job's variables, the job's own token and none of the `withheld` secrets. */
export function takeSecrets(draft: Draft, step: Step, positions: readonly number[], withheld: readonly string[]): void {
  const tokens = tokensOf(step);
  const without = (text: string): string =>
    replaceSecrets(text, (name) =>
      tokens.includes(name) ? 'github.token' : withheld.includes(name) ? 'null' : undefined,
    )
      .replace(MINTED, 'github.token')
      .replace(APP_NAME, 'github-actions')
      .replace(
        /(?:(?:secrets\.GITHUB_TOKEN|github\.token) *\|\| *)+(?:secrets\.GITHUB_TOKEN|github\.token)/g,
        'github.token',
      )
      .replace(/(?<=^|: )(["']?)\$\{\{ *null *\}\}\1$/gm, "''")
      .replace(/\$\{\{ *null *\}\}/g, '');
  for (const at of positions) draft.rewrite([...listOf(step), at], without);
  const shared = Object.entries(sharedVariables(step)).flatMap(([name, value]) =>
    without(String(value)) === String(value) ? [] : [[name, without(String(value))]],
  );
  draft.set([...step.place.path.slice(0, 2), 'env'], Object.fromEntries(shared));
}
