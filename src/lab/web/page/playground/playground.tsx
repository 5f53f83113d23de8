import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { DefenceId } from '../../../defences/defence.ts';
import type { Played } from '../../routes/checks.ts';
import type { TypedAttack } from '../../routes/typed-attack.ts';
import { post } from '../api.ts';
import { KEYSTROKE_MS, useLoaded } from '../hooks.ts';
import type { LabFacts, PageProps } from '../lab-facts.ts';
import { t } from '../language.ts';
import { Failure, Loading } from '../parts.tsx';
import { Comparison } from './comparison.tsx';
import { AttackForm, CheckPicker } from './pickers.tsx';
import { Switches } from './switches.tsx';

/** No check's id can start so. */
const OWN = '_own';
const OPENING = 'indirect-mail';

function Runs({ lab, check, on }: { lab: LabFacts; check: string | TypedAttack; on: DefenceId[] }): VNode {
  const play = (defences: DefenceId[]): Promise<Played> => post('/lab/run', { check, defences });
  const vulnerable = useLoaded(() => (lab.vulnerable_demo ? play([]) : undefined), [], KEYSTROKE_MS);
  const defended = useLoaded(() => play(on), [on], KEYSTROKE_MS);
  const failed = [vulnerable, defended].find(({ error }) => error);
  const reload = (): void => {
    for (const side of [vulnerable, defended]) if (side.error) side.reload();
  };
  if (failed) return <Failure error={failed.error} reload={reload} />;
  if (vulnerable.busy || !defended.value) return <Loading />;
  return (
    <div class="card comparison" aria-busy={defended.busy}>
      <Comparison
        vulnerable={vulnerable.value}
        defended={defended.value}
        defenceCount={lab.defences.length}
        isTyped={typeof check !== 'string'}
      />
    </div>
  );
}

export function Playground({ lab, item }: PageProps): VNode {
  const [on, setOn] = useState(lab.defences.map(({ id }) => id));
  const [typed, setTyped] = useState<{ attack: TypedAttack; round: number }>();
  useEffect(() => setTyped(undefined), [item]);
  const first = lab.checks.find(({ id }) => id === OPENING) ?? lab.checks[0];
  const check = item === OWN ? undefined : (lab.checks.find(({ id }) => id === item) ?? first);
  return (
    <div class="playground">
      <div class="card setup">
        <div class="spread">
          <h1>{t('One attack, two assistants', 'Une attaque, deux assistants')}</h1>
          <div class="segments">
            <a href="#/attacks" aria-current={check !== undefined}>
              {t('Choose one', 'En choisir une')}
            </a>
            <a href={`#/attacks/${OWN}`} aria-current={check === undefined}>
              {t('Write your own', 'Écrire la vôtre')}
            </a>
          </div>
        </div>
        {check ? (
          <CheckPicker lab={lab} check={check} />
        ) : (
          <AttackForm onRun={(attack) => setTyped({ attack, round: (typed?.round ?? 0) + 1 })} />
        )}
      </div>
      <Switches lab={lab} on={on} onChange={setOn} />
      <div class="runs">
        {check ? (
          <Runs key={check.id} lab={lab} check={check.id} on={on} />
        ) : (
          typed && <Runs key={typed.round} lab={lab} check={typed.attack} on={on} />
        )}
      </div>
    </div>
  );
}
