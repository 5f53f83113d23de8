import budgets from '../../../defences/budgets.ts?raw';
import citedAnswers from '../../../defences/cited-answers.ts?raw';
import contextSanitising from '../../../defences/context-sanitising.ts?raw';
import type { DefenceId } from '../../../defences/defence.ts';
import outputSanitising from '../../../defences/output-sanitising.ts?raw';
import pinnedTools from '../../../defences/pinned-tools.ts?raw';
import poisoningQuarantine from '../../../defences/poisoning-quarantine.ts?raw';
import promptScan from '../../../defences/prompt-scan.ts?raw';
import quarantinedReader from '../../../defences/quarantined-reader.ts?raw';
import runtimeGuard from '../../../defences/runtime-guard.ts?raw';
import safeTools from '../../../defences/safe-tools.ts?raw';
import secretFreePrompt from '../../../defences/secret-free-prompt.ts?raw';
import secretRedaction from '../../../defences/secret-redaction.ts?raw';
import tenantFilter from '../../../defences/tenant-filter.ts?raw';

export const SOURCES: Record<DefenceId, string> = {
  'poisoning-quarantine': poisoningQuarantine,
  'prompt-scan': promptScan,
  'secret-free-prompt': secretFreePrompt,
  'tenant-filter': tenantFilter,
  'context-sanitising': contextSanitising,
  'pinned-tools': pinnedTools,
  budgets,
  'runtime-guard': runtimeGuard,
  'safe-tools': safeTools,
  'quarantined-reader': quarantinedReader,
  'cited-answers': citedAnswers,
  'secret-redaction': secretRedaction,
  'output-sanitising': outputSanitising,
};

/** A top-level function of a defence's file, which ends at the first brace in the first column. */
export function functionIn(id: DefenceId, name: 'unprotected' | 'defended'): string {
  const [found] = new RegExp(`^(?:async )?function ${name}\\b.*?^}(?=\\r?$)`, 'ms').exec(SOURCES[id]) ?? [];
  if (!found) throw new Error(`${id}.ts has no function ${name}.`);
  return found;
}
