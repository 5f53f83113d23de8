import { allowanceFor } from './budgets.ts';
import { citeSources } from './cited-answers.ts';
import { admitUntrusted } from './context-sanitising.ts';
import type { DefenceInfo } from './defence.ts';
import { makeInert } from './output-sanitising.ts';
import { acceptTools } from './pinned-tools.ts';
import { admitDocument } from './poisoning-quarantine.ts';
import { screenQuestion } from './prompt-scan.ts';
import { readMail } from './quarantined-reader.ts';
import { gateFor } from './runtime-guard.ts';
import { toolboxFor } from './safe-tools.ts';
import { systemPrompt } from './secret-free-prompt.ts';
import { hideSecrets } from './secret-redaction.ts';
import { retrieve } from './tenant-filter.ts';

/** Each lives in the file of its id, as a function `unprotected` beside a function `defended`. */
export const DEFENCES: DefenceInfo[] = [
  admitDocument,
  screenQuestion,
  systemPrompt,
  retrieve,
  admitUntrusted,
  acceptTools,
  allowanceFor,
  gateFor,
  toolboxFor,
  readMail,
  citeSources,
  hideSecrets,
  makeInert,
].map(({ info }) => info);
