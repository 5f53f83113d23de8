import { appendTo } from '../collections.ts';
import type { Control, Model } from '../model/schema.ts';

export interface IndexedControl extends Control {
  id: string;
}

interface ScopedControl {
  control: IndexedControl;
  elements: Set<string>;
  sessions: Set<string>;
}

const NONE: readonly never[] = [];

/** Finds the controls on an element in a session, in time that does not grow with the rest of the model. */
export class ControlIndex {
  readonly all: IndexedControl[];
  readonly #everywhere = new Map<string, IndexedControl[]>();
  readonly #scopedByElement = new Map<string, ScopedControl[]>();
  readonly #scopedBySession = new Map<string, ScopedControl[]>();

  constructor(model: Model) {
    this.all = Object.entries(model.controls).map(([id, control]) => ({ ...control, id }));
    for (const control of this.all) {
      const elements = new Set(control.on);
      if (!control.in) {
        for (const element of elements) appendTo(this.#everywhere, element, control);
        continue;
      }
      const scoped = { control, elements, sessions: new Set(control.in) };
      for (const element of elements) appendTo(this.#scopedByElement, element, scoped);
      for (const session of scoped.sessions) appendTo(this.#scopedBySession, session, scoped);
    }
  }

  /** Void controls are included. Without a session, those that hold in all sessions. */
  on(element: string, session?: string): readonly IndexedControl[] {
    const everywhere = this.#everywhere.get(element) ?? NONE;
    const byElement = this.#scopedByElement.get(element);
    const bySession = byElement && session !== undefined && this.#scopedBySession.get(session);
    if (!bySession) return everywhere;
    const candidates = byElement.length < bySession.length ? byElement : bySession;
    const scoped = candidates.filter(({ elements, sessions }) => elements.has(element) && sessions.has(session));
    return [...everywhere, ...scoped.map(({ control }) => control)];
  }
}
