import { TO_DO } from '../../core/fix/draft.ts';
import { SECTIONS } from '../../core/model/vocabulary.ts';
import type { Warning } from '../../core/report.ts';
import { SourceFile } from '../../files/source-file.ts';
import { type Project, textOf } from './project.ts';

/** Heads the list of changes that `fix --write` leaves at the end of a YAML file. */
export const TO_DO_LIST = `${TO_DO} this threat model describes the system as it will be once these changes are made.`;
const HEADING = new RegExp(`# ${TO_DO} this (?:threat )?model describes the system`);

/** What `fix --write` put in the threat model, and nobody has yet marked as built. */
export function plannedWork(project: Project): Warning[] {
  const { model, details } = project;
  const warnings: Warning[] = [];
  const files = new Set<string>();
  for (const section of SECTIONS) {
    for (const id in model[section]) {
      const { span, discoveredBy } = details.get(id) ?? {};
      if (span && !discoveredBy) files.add(span.file);
      if (!model[section][id]?.description?.startsWith(TO_DO)) continue;
      const message = `\`${id}\` is only planned. Once it is built, take "${TO_DO}" out of its description.`;
      warnings.push({ kind: 'planned', message, file: span?.file, line: span?.line });
    }
  }
  // A change that merely takes something away leaves no element to mark.
  for (const { file } of warnings) files.delete(file ?? '');
  for (const file of files) {
    const text = textOf(project, file) ?? '';
    const at = text.search(HEADING);
    if (at < 0) continue;
    const message = 'The changes listed here are only planned. Once they are made, delete the list.';
    warnings.push({ kind: 'planned', message, file, line: new SourceFile(file, text).span(at).line });
  }
  return warnings;
}
