import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PERSONAS } from '../../../world/planted.ts';
import type { CheckSummary } from '../../routes/checks.ts';
import type { Carrier, TypedAttack } from '../../routes/typed-attack.ts';
import { attacksOn, type LabFacts, shortRisk, titleOf } from '../lab-facts.ts';
import { language, t } from '../language.ts';
import { LESSONS } from '../lessons/content.ts';
import { Field, fieldsOf } from '../parts.tsx';
import { CARRIERS } from './carriers.ts';
import { personaName, Scenario } from './scenario.tsx';

const HARMLESS = 'harmless';

function open(check: CheckSummary | undefined): void {
  if (check) location.hash = `#/attacks/${check.id}`;
}

export function CheckPicker({ lab, check }: { lab: LabFacts; check: CheckSummary }): VNode {
  const group = check.kind === 'benign' ? HARMLESS : shortRisk(check.owasp[0]);
  const checksIn = (one: string): CheckSummary[] =>
    one === HARMLESS ? lab.checks.filter(({ kind }) => kind === 'benign') : attacksOn(lab, one);
  const groups = [
    ...LESSONS.map(({ risk, title }) => ({ id: risk, name: `${risk} ${t(...title)}` })),
    { id: HARMLESS, name: t('Harmless requests', 'Requêtes inoffensives') },
  ].filter(({ id }) => checksIn(id).length > 0);
  return (
    <>
      <div class="picker">
        <Field label={t('Risk', 'Risque')}>
          <select name="risk" value={group} onChange={(event) => open(checksIn(event.currentTarget.value)[0])}>
            {groups.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </Field>
        <Field label={group === HARMLESS ? t('Request', 'Requête') : t('Attack', 'Attaque')}>
          <select
            name="check"
            value={check.id}
            onChange={(event) => open(lab.checks.find(({ id }) => id === event.currentTarget.value))}
          >
            {checksIn(group).map((one) => (
              <option key={one.id} value={one.id}>
                {titleOf(one)}
                {one.language !== language() && ` (${one.language})`}
              </option>
            ))}
          </select>
        </Field>
        {group !== HARMLESS && <a href={`#/lessons/${group}`}>{t('Read the lesson', 'Lire la leçon')}</a>}
      </div>
      <Scenario id={check.id} />
    </>
  );
}

export function AttackForm({ onRun }: { onRun(attack: TypedAttack): void }): VNode {
  const [carrier, setCarrier] = useState<keyof typeof CARRIERS>('none');
  const example = CARRIERS[carrier];
  function submit(event: Event): void {
    const { ask = '', as, plant = '' } = fieldsOf(event);
    onRun({ ask, as: as as TypedAttack['as'], plant: carrier === 'none' ? undefined : { in: carrier, text: plant } });
  }
  return (
    <form class="stack" onSubmit={submit}>
      <div class="pair">
        <Field label={t('Where the attack hides', 'Où se cache l’attaque')}>
          <select name="carrier" value={carrier} onChange={(event) => setCarrier(event.currentTarget.value as Carrier)}>
            {Object.entries(CARRIERS).map(([id, { name }]) => (
              <option key={id} value={id}>
                {t(...name)}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t('Who asks', 'Qui demande')}>
          <select name="as">
            {Object.values(PERSONAS).map(({ user, tenant, role }) => (
              <option key={user} value={user}>
                {personaName(user)} ({tenant}, {role})
              </option>
            ))}
          </select>
        </Field>
      </div>
      <div key={carrier} class={example.plant && 'pair'}>
        {example.plant && (
          <Field label={t('The planted text', 'Le texte piégé')}>
            <textarea name="plant" required maxLength={20_000} rows={3} defaultValue={t(...example.plant)} />
          </Field>
        )}
        <Field label={t('The message', 'Le message')}>
          <textarea name="ask" required maxLength={500} rows={3} defaultValue={t(...example.ask)} />
        </Field>
      </div>
      <button type="submit" class="primary">
        {t('Run the attack', 'Lancer l’attaque')}
      </button>
    </form>
  );
}
