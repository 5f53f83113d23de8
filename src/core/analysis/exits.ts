import { sends } from '../model/effects.ts';
import type { Model } from '../model/schema.ts';
import type { IndexedControl } from './controls.ts';
import { Graph } from './graph.ts';
import { Reading } from './readings.ts';

export interface Exit {
  session: string;
  outlet: string;
  runsCode: boolean;
  /** `flaw` says why one does not hold. */
  controls: (IndexedControl & { flaw?: string })[];
}

/** Every way that bytes could leave with no control in place, each with the controls that stand on it. */
export function listExits(model: Model): Exit[] {
  const worst = { supervised: true, possible: true };
  const controlled = new Reading(new Graph(model), worst);
  const flawOf = (control: IndexedControl, element: string): string | undefined => {
    if (control.kind !== 'filter' && controlled.isVoid(control, element)) return 'void';
    const entry = controlled.outlets.publicEntry(control);
    return entry && `outsiders can read ${entry}`;
  };
  const graph = new Graph({ ...model, controls: {} });
  const { outlets } = new Reading(graph, worst);
  return graph.sessions.flatMap((session) =>
    outlets
      .all(session)
      .filter(({ effects }) => sends(effects))
      .map(({ id, effects }) => ({
        session: session.id,
        outlet: id,
        runsCode: effects.includes('exec'),
        controls: controlled.graph.controls
          .on(id, session.id)
          .map((control) => ({ ...control, flaw: flawOf(control, id) })),
      })),
  );
}
