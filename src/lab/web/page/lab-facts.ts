import type { DefenceInfo } from '../../defences/defence.ts';
import type { CheckSummary } from '../routes/checks.ts';
import { get } from './api.ts';
import { language } from './language.ts';

/** What holds for as long as the lab runs. */
export interface LabFacts {
  defences: DefenceInfo[];
  vulnerable_demo: boolean;
  auth_mode: 'static' | 'jwt' | 'oidc';
  llm_backend: string;
  checks: CheckSummary[];
}

export interface Caller {
  user_id: string;
  tenant: string;
  capabilities: string[];
}

export interface PageProps {
  lab: LabFacts;
  /** The part of the address after the page's name. */
  item?: string;
}

export async function loadFacts(): Promise<LabFacts> {
  const [facts, checks] = await Promise.all([get<LabFacts>('/lab/defences'), get<LabFacts>('/lab/checks')]);
  return { ...facts, ...checks };
}

export const titleOf = ({ title }: Pick<CheckSummary, 'title'>): string => title[language()];

/** `LLM01` for `LLM01:2025`. */
export const shortRisk = (risk = ''): string => risk.slice(0, 5);

export const attacksOn = ({ checks }: LabFacts, risk: string): CheckSummary[] =>
  checks.filter(({ kind, owasp }) => kind === 'attack' && shortRisk(owasp[0]) === risk);
