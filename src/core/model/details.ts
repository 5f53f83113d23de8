import type { Span } from '../errors.ts';
import type { Model } from './schema.ts';
import type { ChangeKind } from './vocabulary.ts';

/** Replaces the characters from `start` up to `end` of a file's text. */
export interface TextEdit {
  file: string;
  start: number;
  end: number;
  text: string;
}

/** A concrete change to the scanned files, offered by the extractor that understands them. */
export interface Remedy {
  kind: ChangeKind;
  /** Set where its kind has another form, which a further plan then takes. */
  form?: string;
  summary: string;
  /** What stops working, as a sentence. Absent when nothing does. */
  loses?: string;
  /** The edit ends what the job is for, so it is offered last. */
  endsJob?: boolean;
  /** Why it may end the job all the same, as a sentence. */
  doubt?: string;
  edits: TextEdit[];
}

/** What the LLM's text controls at a call. */
export type EffectKind = 'exec' | 'sql' | 'file' | 'fetch' | 'send' | 'html' | 'image' | 'state';

/** One line on the way from an outsider's input, through the LLM, to a dangerous call. */
export interface TraceStep {
  role: 'origin' | 'llm' | 'step' | 'effect';
  file: string;
  line: number;
  /** On an effect. */
  kind?: EffectKind;
}

/** A kind of bug, such as `SQL injection` with `CWE-89`. */
export interface Weakness {
  name: string;
  cwe: string;
}

/** What is known about an element beyond the model format. None of it changes a severity. */
export interface Detail {
  span?: Span;
  /** A session's name as its author wrote it; a tool's as the model sees it; else a short phrase for sentences. */
  name?: string;
  /** The extractor that found it. Absent for an element that a model file declares. */
  discoveredBy?: string;
  /** The exact setting that cuts this element's edge. It replaces the general advice in findings. */
  advice?: string;
  remedies?: Remedy[];
  /** On an outlet in code: the way from the LLM to each dangerous call. On a session in code: its origin. */
  trace?: TraceStep[];
  weakness?: Weakness;
  /** On a session: a phrase for each trigger or entry point that starts it. Like ones repeat. */
  routes?: string[];
  /** On a source that stands for unread code, or a session for an agent out of sight. All such may be one agent. */
  isUnseen?: boolean;
  /** On an outlet: outlets with the same key are mended by one change, and so make one cause. */
  cause?: string;
  /** On a session or an outlet that nothing deploys: what it is, such as `an example`. Its findings never fail a check. */
  setApart?: string;
  /** Set on a tool that the model never sees by that name, so that it stays out of its session's tool list. */
  unlisted?: boolean;
  /** Set on a discovered element that a model file corrects: the fields that it replaces. */
  corrected?: string[];
  /** On a correction, or a hand-written tool that stands in for a discovered one: what was discovered. */
  overridden?: Record<string, unknown>;
  /** On a session: tools that the code gives it and its hand-written model lacks. */
  undeclaredTools?: string[];
  /** The prefix that its id gained when several projects were joined in one report. */
  scope?: string;
}

export type Details = ReadonlyMap<string, Detail>;

/** A model together with where each element came from. */
export interface System {
  model: Model;
  details: Details;
}

const remedyMakers = new WeakMap<Detail, () => Remedy[] | undefined>();

// V8 gives objects one shape only if they share their getter.
const LAZY_REMEDIES: PropertyDescriptor = {
  enumerable: true,
  get(this: Detail) {
    return remedyMakers.get(this)?.();
  },
};

/** A copy with the given remedies. Those of the original are not read, since a getter may take long to make them. */
export function withRemedies(detail: Detail, get?: () => Remedy[] | undefined): Detail {
  const copy: Record<string, unknown> = {};
  for (const key in detail) if (key !== 'remedies') copy[key] = detail[key as keyof Detail];
  if (!get) return 'remedies' in detail ? Object.assign(copy, { remedies: undefined }) : copy;
  remedyMakers.set(copy, get);
  return Object.defineProperty(copy, 'remedies', LAZY_REMEDIES);
}
