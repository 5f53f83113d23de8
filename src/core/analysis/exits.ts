import { sends } from '../model/effects.ts';
import type { Model } from '../model/schema.ts';
import { ControlIndex, type IndexedControl } from './controls.ts';
import { Graph } from './graph.ts';
import { Reading } from './readings.ts';

export interface Exit {
  session: string;
  outlet: string;
  runsCode: boolean;
  controls: readonly IndexedControl[];
}

/** Every way that bytes could leave with no control in place, each with the controls that stand on it. */
export function listExits(model: Model): Exit[] {
  const controls = new ControlIndex(model);
  const graph = new Graph({ ...model, controls: {} });
  const { outlets } = new Reading(graph, { supervised: true, possible: true });
  return graph.sessions.flatMap((session) =>
    outlets
      .all(session)
      .filter(({ effects }) => sends(effects))
      .map(({ id, effects }) => ({
        session: session.id,
        outlet: id,
        runsCode: effects.includes('exec'),
        controls: controls.on(id, session.id),
      })),
  );
}
