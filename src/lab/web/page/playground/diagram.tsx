import type { VNode } from 'preact';
import { defenceName } from '../defence-words.ts';
import { t, type Words } from '../language.ts';
import type { Flow, Wire, WireState } from './flow.ts';

/** A tool goes by its own name. */
const NAMES = new Map<string, Words>(
  Object.entries({
    user_message: ['User’s message', 'Message saisi'],
    payments_key: ['Key in the prompt', 'Clé dans le prompt'],
    account_records: ['Account records', 'Données de compte'],
    customer_documents: ['Uploads', 'Documents déposés'],
    inbound_mail: ['Inbound mail', 'Courrier reçu'],
    web_pages: ['Web pages', 'Pages web'],
    memory: ['Memory', 'Mémoire'],
    files: ['Files', 'Fichiers'],
    bank_database: ['Database', 'Base de données'],
    tool_definitions: ['Tool supplier', 'Fournisseur d’outils'],
    answer: ['Answer', 'Réponse'],
  }),
);

const STATES: Record<WireState, Words> = {
  lit: ['path of the attack', 'chemin de l’attaque'],
  open: ['passed', 'passé'],
  filtered: ['filtered', 'filtré'],
  cut: ['cut', 'coupé'],
  idle: ['not used', 'non emprunté'],
};

function Connection({ wire: { element, state, defences, label } }: { wire: Wire }): VNode {
  const name = NAMES.get(element);
  return (
    <li class={state} data-element={element}>
      <span class={`node ${label ?? ''}`}>{name ? t(...name) : <code>{element}</code>}</span>
      <span class="wire">
        <span class="hidden">{t(...STATES[state])}</span>
        <span class="gate">{defences.map(defenceName).join(', ')}</span>
      </span>
    </li>
  );
}

const Wires = ({ side, label, wires }: { side: string; label: string; wires: Wire[] }): VNode => (
  <ul class={side} aria-label={label}>
    {wires.map((wire) => (
      <Connection key={wire.element} wire={wire} />
    ))}
  </ul>
);

export function Diagram({ flow: { inputs, outputs, isLimited } }: { flow: Flow }): VNode {
  const isLit = outputs.some(({ state }) => state === 'lit');
  return (
    <div class="diagram">
      <Wires side="inputs" label={t('Into the assistant', 'Vers l’assistant')} wires={inputs} />
      <p class={isLit ? 'assistant lit' : 'assistant'}>
        <span>Assistant{isLimited && <span class="gate"> · {defenceName('budgets')}</span>}</span>
      </p>
      <Wires side="outputs" label={t('Out of the assistant', 'Depuis l’assistant')} wires={outputs} />
    </div>
  );
}

export const Legend = (): VNode => (
  <ul class="legend">
    {(['lit', 'open', 'filtered', 'cut', 'idle'] as const).map((state) => (
      <li key={state} class={state}>
        <span class="wire" />
        {t(...STATES[state])}
      </li>
    ))}
    <li>
      <span class="node untrusted" />
      {t('untrusted', 'non fiable')}
    </li>
    <li>
      <span class="node private" />
      {t('private', 'privé')}
    </li>
  </ul>
);
