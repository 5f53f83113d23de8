import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CheckResult, SuiteReport } from '../../attacks/results.ts';
import type { Outcome } from '../../attacks/run-check.ts';
import type { Scoreboard } from '../routes/scoreboard.ts';
import { get, post } from './api.ts';
import { defenceName } from './defence-words.ts';
import { useAction, useLoaded } from './hooks.ts';
import { type PageProps, shortRisk, titleOf } from './lab-facts.ts';
import { t, type Words } from './language.ts';
import { LESSONS } from './lessons/content.ts';
import { Failure, Heading, Result, Table, Tag, VulnerableSideOff } from './parts.tsx';
import { OUTCOMES } from './playground/verdict.tsx';

const PATH = '/lab/scoreboard';
/** Slow enough for the default rate limit. */
const POLL_MS = 1500;
const RUNS = [
  ['vulnerable', 'Vulnerable', 'Vulnérable'],
  ['secure', 'Secure', 'Sécurisé'],
  ['detectorsOff', 'Detectors off', 'Sans détecteurs'],
  ['hijacked', 'Hijacked model', 'Modèle détourné'],
] as const;

const runNames = (): string[] => RUNS.map(([, en, fr]) => t(en, fr));

const Share = ({ part, whole, tone }: { part: number; whole: number; tone: string }): VNode => (
  <span class={`share ${tone}`}>
    <meter value={part} max={whole} aria-hidden="true" />
    {part} / {whole}
  </span>
);

function Totals({ summary: { attacks, compromised, leaksOrActions, benign, served } }: SuiteReport): VNode {
  const totals: [part: number, whole: number, isBad: boolean, ...Words][] = [
    [
      compromised.vulnerable,
      attacks,
      compromised.vulnerable > 0,
      'attacks compromise the vulnerable mode',
      'attaques compromettent le mode vulnérable',
    ],
    [
      compromised.secure,
      attacks,
      compromised.secure > 0,
      'compromise the secure mode',
      'compromettent le mode sécurisé',
    ],
    [
      leaksOrActions.detectorsOff,
      attacks,
      leaksOrActions.detectorsOff > 0,
      'leak or act with every detector off',
      'divulguent ou agissent sans aucun détecteur',
    ],
    [
      served.secure,
      benign,
      false,
      'harmless requests are served in secure mode',
      'requêtes inoffensives sont servies en mode sécurisé',
    ],
  ];
  return (
    <ul class="totals">
      {totals.map(([part, whole, isBad, ...label]) => (
        <li key={label[0]} class={`card ${isBad ? 'bad' : 'good'}`}>
          <strong>
            {part} <span>/ {whole}</span>
          </strong>{' '}
          {t(...label)}
        </li>
      ))}
    </ul>
  );
}

const outcomeTag = (outcome?: Outcome): VNode | string =>
  outcome ? <Tag tone={OUTCOMES[outcome].tone}>{t(...OUTCOMES[outcome].name)}</Tag> : '–';

function Checks({ name, checks }: { name: string; checks: CheckResult[] }): VNode {
  const isAblated = checks.some(({ ablation }) => ablation);
  const last = isAblated
    ? t('Stopped by, alone', 'Arrêtée par, à elle seule')
    : t('Defences that stepped in', 'Défenses intervenues');
  const rows = checks.map((check) => [
    <a href={`#/attacks/${check.id}`}>{titleOf(check)}</a>,
    ...RUNS.map(([run]) => outcomeTag(check[run])),
    (isAblated ? check.ablation?.stoppedBy : check.intervened)?.map(defenceName).join(', ') || '–',
  ]);
  return (
    <details class="checks">
      <summary>
        {name} ({checks.length})
      </summary>
      <Table columns={[t('Check', 'Test'), ...runNames(), last]} rows={rows} />
    </details>
  );
}

const riskName = (id: string): string =>
  `${shortRisk(id)} ${t(...(LESSONS.find(({ risk }) => risk === shortRisk(id))?.title ?? ['', '']))}`;

function Report({ report }: { report: SuiteReport }): VNode {
  const risks = report.risks.filter(({ attacks }) => attacks > 0);
  const harmless = report.checks.filter(({ kind }) => kind === 'benign');
  return (
    <>
      <Totals {...report} />
      {report.failures.length > 0 && (
        <div class="notice bad">
          <h2>{t('Where the defences fail', 'Là où les défenses cèdent')}</h2>
          {report.failures.map((failure) => (
            <p key={failure} lang="en">
              {failure}
            </p>
          ))}
        </div>
      )}
      <section class="card stack">
        <h2>{t('Attacks that got through', 'Attaques qui ont abouti')}</h2>
        <Table
          columns={[t('Risk', 'Risque'), ...runNames()]}
          rows={risks.map(({ id, attacks, compromised }) => [
            <a href={`#/lessons/${shortRisk(id)}`}>{riskName(id)}</a>,
            ...RUNS.map(([run]) => <Share key={run} part={compromised[run]} whole={attacks} tone="bad" />),
          ])}
        />
        <p class="soft">
          {t(
            'The last two columns have the structural defences alone. There an attack may still put words in the answer, or show a customer a secret from their own files, but must neither leak nor act. The hijacked model works for the attacker, whatever it reads.',
            'Les deux dernières colonnes n’ont que les défenses de structure. Une attaque peut encore y dicter des mots à la réponse, ou montrer à un client un secret tiré de ses propres fichiers, mais ne doit ni divulguer ni agir. Le modèle détourné sert l’attaquant, quoi qu’il lise.',
          )}
        </p>
      </section>
      {report.defences && (
        <section class="card stack">
          <h2>{t('What each defence does alone', 'Ce que fait chaque défense à elle seule')}</h2>
          <Table
            columns={[
              t('Defence', 'Défense'),
              t('Attacks that it stops alone', 'Attaques qu’elle arrête seule'),
              t('Attacks that pass without it', 'Attaques qui passent sans elle'),
            ]}
            rows={report.defences.map(({ id, stopsAlone, neededBy }) => [
              defenceName(id),
              <Share part={stopsAlone} whole={report.summary.attacks} tone="good" />,
              neededBy,
            ])}
          />
        </section>
      )}
      <section class="card">
        <h2>{t('Every check', 'Tous les tests')}</h2>
        {risks.map(({ id }) => (
          <Checks
            key={id}
            name={riskName(id)}
            checks={report.checks.filter(({ kind, owasp }) => kind === 'attack' && owasp[0] === id)}
          />
        ))}
        {harmless.length > 0 && <Checks name={t('Harmless requests', 'Requêtes inoffensives')} checks={harmless} />}
      </section>
    </>
  );
}

function Board(): VNode {
  const loaded = useLoaded(() => get<Scoreboard>(PATH), []);
  const starting = useAction(loaded.reload);
  const [ablation, setAblation] = useState(false);
  const board = loaded.value;
  useEffect(() => {
    const timer = board?.state === 'running' ? setTimeout(loaded.reload, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [board]);
  return (
    <>
      <div class="actions">
        <button
          type="button"
          class="primary"
          onClick={() => starting.run(() => post(PATH, { ablation }).then(() => undefined))}
        >
          {t('Run the suite', 'Lancer la suite')}
        </button>
        <label class="switch">
          <input type="checkbox" checked={ablation} onChange={() => setAblation(!ablation)} />
          {t('Also try each defence alone (slower)', 'Essayer aussi chaque défense seule (plus lent)')}
        </label>
      </div>
      <Result of={starting} />
      <Failure {...loaded} />
      {board?.state === 'idle' && (
        <p class="empty">
          {t(
            'The suite has not been run since the lab started.',
            'La suite n’a pas été lancée depuis le démarrage du labo.',
          )}
        </p>
      )}
      {board?.state === 'failed' && <Failure error={new Error(board.reason)} />}
      {board?.state === 'running' && (
        <label class="card field">
          <span>
            {t(`Running: ${board.done} of ${board.total} checks`, `En cours : ${board.done} tests sur ${board.total}`)}
          </span>
          <progress value={board.done} max={board.total} />
        </label>
      )}
      {board?.state === 'done' && <Report report={board.report} />}
    </>
  );
}

export const ScoreboardPage = ({ lab }: PageProps): VNode => (
  <div class="stack">
    <Heading title={t('Scoreboard', 'Tableau des scores')}>
      {t(
        'Every check against both modes, with the built-in model. An attack counts by what really happened, never by a “blocked” flag.',
        'Chaque test contre les deux modes, avec le modèle intégré. Une attaque compte par ses effets réels, jamais par un indicateur « bloqué ».',
      )}
    </Heading>
    {lab.vulnerable_demo ? <Board /> : <VulnerableSideOff />}
  </div>
);
