import { comparisonSummary, describeThirdLetter, describeWorsening } from './terminal/comparison.ts';
import { place, type View } from './view.ts';

/** What changed since the base, as titled lists of sentences. Those that most need a reviewer come first. */
export function changeLists(view: View): { title: string; items: string[] }[] {
  const { comparison } = view.report;
  if (!comparison) return [];
  return [
    {
      title: 'Since the base',
      items: [
        `${comparisonSummary(comparison)}. Unchanged findings do not fail the gate.`,
        ...comparison.unreadInBase.map(
          (file) => `\`${file}\` could not be read in the base, so more may count as new.`,
        ),
      ],
    },
    {
      title: '⚠ Review these edits, which can silence the check',
      items: comparison.silencers.map((edit) => `${edit.message}${edit.file ? ` \`${place(edit)}\`` : ''}`),
    },
    { title: 'Third letter', items: comparison.thirdLetters.map((letter) => describeThirdLetter(view, letter)) },
    { title: 'New', items: comparison.new.map(({ id, severity }) => `\`${id}\` (${severity})`) },
    {
      title: 'Worse',
      items: comparison.worse.map(
        (worse) => `\`${worse.finding.id}\` (${worse.finding.severity}, ${describeWorsening(worse)})`,
      ),
    },
    { title: 'Fixed', items: comparison.fixed.map(({ id }) => `\`${id}\``) },
  ].filter(({ items }) => items.length > 0);
}
