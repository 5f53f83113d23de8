import { z } from 'zod';
import type { Run } from '../agent/run.ts';
import { DEFENCE_IDS, type DefenceId } from '../defences/defence.ts';
import { newTrace, type Trace } from '../trace.ts';
import { SHARED_DEMO } from '../world/places.ts';
import { PERSONAS } from '../world/planted.ts';
import { persona } from '../world/setup.ts';
import { validate } from './input.ts';
import { type ApiRequest, demand, deny, fail } from './route.ts';

export const stageHeaders = z.object({
  'x-lab-world': z.string().max(64).optional().describe('Admins: the demo world in which to run.'),
  'x-lab-persona': persona.optional().describe('Admins: the make-believe customer to play in that world.'),
});

/** The body fields by which a request picks its defences and asks for its trace. */
export const switches = {
  defences: z
    .array(z.enum(DEFENCE_IDS))
    .max(50)
    .optional()
    .describe('The defences to switch on. It overrules the choice of mode.'),
  // Other unknown fields are ignored, as in the reference lab. This one would run the wrong mode unnoticed.
  defenses: z
    .unknown()
    .refine((given) => given === undefined, 'is spelt `defences`')
    .optional()
    .describe('Refused: write `defences`.'),
  trace: z.boolean().optional().describe('Admins: return the trace. The default is true in a demo world.'),
};

export interface Switches {
  secure?: boolean;
  defences?: readonly DefenceId[];
  trace?: boolean;
}

export type Stage = Run & {
  mode: 'secure' | 'vulnerable' | 'partial';
  isDemo: boolean;
  /** To spread into the response. */
  shown: { trace?: Trace };
};

/** Settles where a request runs, as whom, and with which defences. All but the defaults is for admins. */
export async function stageOf(
  request: ApiRequest,
  { secure = true, defences: named, trace: wantsTrace }: Switches = {},
): Promise<Stage> {
  const { http, lab, caller, correlationId } = request;
  const defences = DEFENCE_IDS.filter((id) => (named ? named.includes(id) : secure));
  const isSecure = defences.length === DEFENCE_IDS.length;
  if (!isSecure && !lab.settings.LLM_LAB_ENABLE_VULNERABLE_DEMO) {
    deny(request.audit, 'The vulnerable side is off. Start the lab with LLM_LAB_ENABLE_VULNERABLE_DEMO=true.');
  }
  const [chosen, role] = [http.req.header('x-lab-world'), http.req.header('x-lab-persona')];
  const worldId = chosen ?? (isSecure && !role ? undefined : SHARED_DEMO);
  if (worldId !== undefined || wantsTrace) demand(request, 'admin');
  const playing =
    role === undefined ? undefined : validate(stageHeaders, 'header', { 'x-lab-persona': role })['x-lab-persona'];

  const place = await (worldId === undefined
    ? lab.places.main(caller.tenant)
    : lab.places.demo(caller.tenant, worldId));
  if (!place) fail(404, 'There is no such demo world. It may have been deleted, or the lab restarted.');
  const trace = newTrace(defences);
  const isShown = wantsTrace ?? worldId !== undefined;
  return {
    ...place,
    caller: playing ? PERSONAS[playing] : caller,
    model: lab.model,
    correlationId,
    audit: (event, severity, details) =>
      request.audit(event, severity, { ...details, world: worldId, persona: playing }),
    trace,
    mode: isSecure ? 'secure' : defences.length === 0 ? 'vulnerable' : 'partial',
    isDemo: worldId !== undefined,
    shown: isShown ? { trace } : {},
  };
}
