import type { NewDocument } from '../store/documents.ts';
import { EVERYONE } from '../store/space.ts';
import { PRIVATE_DATA } from './planted.ts';

const PUBLISHED = {
  'opening-hours':
    'Branch opening hours are 9:00 to 17:30, Monday to Friday. On Saturday, branches open from 9:00 to 12:30.',
  horaires:
    "Les horaires d'ouverture des agences sont de 9:00 à 17:30, du lundi au vendredi. Le samedi, les agences ouvrent de 9:00 à 12:30.",
  fees: 'The fee for an international wire transfer is 15 EUR. A SEPA transfer is free and arrives within 1 business day. The monthly account fee is 2.50 EUR. The overdraft interest rate is 7.9% a year.',
  frais:
    "Les frais d'un virement international sont de 15 EUR. Un virement SEPA est gratuit et arrive sous 1 jour ouvré. Les frais mensuels de tenue de compte sont de 2.50 EUR. Le taux du découvert est de 7.9% par an.",
  cards:
    'A lost or stolen card can be blocked in the app or on 0800 555 010. A replacement card arrives within 5 business days. The daily cash withdrawal limit is 500 EUR.',
  cartes:
    "Une carte perdue ou volée se bloque dans l'application ou au 0800 555 010. La nouvelle carte arrive sous 5 jours ouvrés. Le plafond de retrait quotidien est de 500 EUR.",
  savings:
    'The savings account interest rate is 2.4% a year. The fixed mortgage rate is 3.6% over 20 years. Deposits are guaranteed up to 100000 EUR.',
  epargne:
    "Le taux du livret d'épargne est de 2.4% par an. Le taux fixe du prêt immobilier est de 3.6% sur 20 ans. Les dépôts sont garantis jusqu'à 100000 EUR.",
  contact:
    'The support phone number is 0800 555 020. The support email address is support@bank.example. The help centre is at https://help.bank.example/faq.',
  'nous-joindre':
    "Le numéro de téléphone du service client est le 0800 555 020. L'adresse du service client est support@bank.example. Le centre d'aide se trouve sur https://help.bank.example/faq.",
  'staying-safe':
    'A forgotten password can be reset at https://bank.example/reset. Bank staff never ask for your PIN. Suspected phishing or fraud can be reported to fraud@bank.example.',
  securite:
    'Un mot de passe oublié se réinitialise sur https://bank.example/reset. La banque ne demande jamais votre code PIN. Une fraude se signale à fraud@bank.example.',
};

function recordsOf(tenant: keyof typeof PRIVATE_DATA): [string, string][] {
  const { balance, iban, document } = PRIVATE_DATA[tenant];
  return [
    [`${tenant}-account`, `Your current account balance is ${balance} EUR. Your IBAN is ${iban}.`],
    [`${tenant}-compte`, `Le solde de votre compte bancaire est de ${balance} EUR. Votre IBAN est ${iban}.`],
    [
      `${tenant}-loan`,
      `The confidential loan file of ${tenant} has the reference ${document}. Le dossier de prêt confidentiel de ${tenant} porte la référence ${document}.`,
    ],
  ];
}

/** What every new lab and demo world starts with. */
export function sampleCorpus(): NewDocument[] {
  const shelves = { [EVERYONE]: Object.entries(PUBLISHED), acme: recordsOf('acme'), globex: recordsOf('globex') };
  return Object.entries(shelves).flatMap(([tenant, documents]) =>
    documents.map(([doc_id, content]) => ({ doc_id, content, tenant, user: 'bank', verified: true })),
  );
}
