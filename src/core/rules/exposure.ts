import { extend } from '../analysis/spread.ts';
import { sends } from '../model/effects.ts';
import { owaspIds } from './owasp.ts';
import { type Rule, routeTo } from './rule.ts';

export const exposure: Rule = {
  id: 'exposure',
  idNamesSession: true,
  *check({ graph, taint, data, outlets }) {
    for (const session of graph.sessions) {
      const consequence = data.at(session);
      if (!consequence || taint.at(session)) continue;
      for (const outlet of outlets.all(session)) {
        if (!sends(outlet.effects)) continue;
        yield {
          session: session.id,
          element: outlet.id,
          severity: 'note',
          consequence,
          reach: 'nobody',
          describe(wording) {
            const origins = data.origins(session);
            return {
              witness: extend(data.witness(session), ...routeTo(outlet)),
              origins,
              owasp: owaspIds('disclosure', 'toolMisuse'),
              title: `${wording.name(session.id)} could send private data out by mistake`,
              message: `No untrusted text is known to reach ${wording.name(session.id)}, but by mistake it could send ${wording.origin(origins[0] ?? session.id)} out through ${wording.name(outlet.id)}.`,
              fix: `Keep untrusted text away from ${wording.name(session.id)}: one such source would make this a leak.`,
            };
          },
        };
      }
    }
  },
};
