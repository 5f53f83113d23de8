import type { AttackPath } from '../../core/analysis/paths.ts';
import type { System } from '../../core/model/details.ts';
import { pathSteps, plural } from '../view.ts';
import { Page } from './page.ts';

const TITLES = { 'untrusted text': 'Untrusted text to an effect', 'private data': 'Private data to a way out' };

export function renderPaths(
  system: System,
  { paths, truncated }: { paths: AttackPath[]; truncated: boolean },
  colour: boolean,
): string {
  const page = new Page(colour);
  page.paragraph(
    `${plural(paths.length, 'path')}${truncated ? ', and there may be more: raise --limit, or narrow with --from and --to' : ''}.`,
    { style: 'bold' },
  );
  for (const [carries, title] of Object.entries(TITLES)) {
    const listed = paths.filter((path) => path.carries === carries);
    page.list(
      title,
      listed.map((path) => `${pathSteps(system, path).join(' → ')} (${path.effects.join(', ')})`),
    );
  }
  return page.toString();
}
