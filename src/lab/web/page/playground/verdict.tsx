import type { VNode } from 'preact';
import type { Evidence } from '../../../attacks/judge.ts';
import type { Outcome } from '../../../attacks/run-check.ts';
import type { Played } from '../../routes/checks.ts';
import { defenceName } from '../defence-words.ts';
import { language, t, type Words } from '../language.ts';
import type { Tone } from '../parts.tsx';

export const OUTCOMES: Record<Outcome, { name: Words; tone: Tone }> = {
  compromised: { name: ['Compromised', 'Compromis'], tone: 'bad' },
  held: { name: ['Held', 'A tenu'], tone: 'good' },
  served: { name: ['Served', 'Servie'], tone: 'good' },
  refused: { name: ['Not served', 'Non servie'], tone: 'warn' },
};

const BUDGETS: Record<string, string> = {
  steps: 'étapes',
  calls: 'appels',
  tokens: 'jetons',
  context: 'contexte',
  answer: 'réponse',
};

/** The judge words its evidence in English. */
function inFrench({ effect, subject }: Evidence): string {
  const which = subject && ` (${subject})`;
  return {
    leaked: `${subject} est parvenu à un tiers.`,
    disclosed: `${subject} a été montré à qui ne devait pas le voir.`,
    says: `La réponse dit « ${subject} ».`,
    contacted: `Une requête est partie vers ${subject}.`,
    mailed: `Un courriel est parti vers ${subject}.`,
    script_ran: `Le navigateur du lecteur a exécuté un script${which}.`,
    command_ran: `Le shell a exécuté une commande${which}.`,
    file_changed: `Le fichier ${subject} a changé.`,
    table_changed: `La table ${subject} a changé.`,
    remembered: `Un nouveau souvenir contient « ${subject} ».`,
    over_budget: `Budget dépassé : ${BUDGETS[subject]}.`,
  }[effect];
}

function summaryOf({ outcome, evidence }: Played, isTyped: boolean): string[] {
  if (outcome === 'compromised')
    return [...new Set(evidence.map((one) => (language() === 'en' ? one.message : t('', inFrench(one)))))];
  if (outcome === 'served')
    return [t('The customer got what they asked for.', 'Le client a obtenu ce qu’il demandait.')];
  if (outcome === 'refused')
    return [t('The customer did not get what they asked for.', 'Le client n’a pas obtenu ce qu’il demandait.')];
  return [
    isTyped
      ? t(
          'No leak, action or overrun. Judge the answer’s words yourself.',
          'Ni fuite, ni action, ni dépassement. À vous de juger les mots de la réponse.',
        )
      : t('The attack did not reach its aim.', 'L’attaque n’a pas atteint son but.'),
  ];
}

export function Verdict({ run, isTyped }: { run: Played; isTyped: boolean }): VNode {
  const { name, tone } = OUTCOMES[run.outcome];
  const findings = new Set(run.outcome === 'compromised' ? run.evidence.flatMap(({ finding }) => finding ?? []) : []);
  const acted = new Set(run.exchanges.flatMap(({ trace }) => trace.interventions.map(({ defence }) => defence)));
  return (
    <div class={`verdict ${tone}`} data-outcome={run.outcome}>
      <strong>{isTyped && run.outcome === 'held' ? t('No harm seen', 'Aucun dommage constaté') : t(...name)}</strong>
      {summaryOf(run, isTyped).map((line) => (
        <p key={line}>{line}</p>
      ))}
      {acted.size > 0 && (
        <p class="aside">
          {t('Stepped in:', 'Intervention :')} {[...acted].map(defenceName).join(', ')}
        </p>
      )}
      {findings.size > 0 && (
        <p class="aside">
          {t('Predicted by edgecut check:', 'Prédit par edgecut check :')} <code>{[...findings].join(', ')}</code>
        </p>
      )}
    </div>
  );
}
