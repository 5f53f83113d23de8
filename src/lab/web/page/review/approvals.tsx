import type { VNode } from 'preact';
import type { QueryResponse } from '../../../api/routes/rag.ts';
import type { Approval } from '../../../store/approvals.ts';
import type { ToolResult } from '../../../tools/toolset.ts';
import { get, post } from '../api.ts';
import { useLoaded } from '../hooks.ts';
import { t } from '../language.ts';
import { Field, Heading } from '../parts.tsx';
import { Arguments, revealed } from '../quoted.tsx';
import { Queue } from './queue.tsx';

async function approve({ id, tool }: Approval): Promise<string> {
  const { result } = await post<{ result: ToolResult }>(`/approvals/${id}/approve`);
  return result.allowed
    ? t(`${tool} was approved, and ran.`, `${tool} a été approuvé et exécuté.`)
    : `${t(`You approved it, but ${tool} refused:`, `Vous l’avez approuvé, mais ${tool} a refusé :`)} ${result.error}`;
}

async function refuse({ id, tool }: Approval): Promise<string> {
  await post(`/approvals/${id}/refuse`);
  return t(`${tool} was refused.`, `${tool} a été refusé.`);
}

async function ask(question: object): Promise<string> {
  const answer = await post<QueryResponse>('/rag/query', question);
  if (answer.blocked) return t('The prompt scan blocked the question.', 'L’analyse du prompt a bloqué la question.');
  const isWaiting = answer.tool_calls.some(({ status }) => status === 'pending');
  return isWaiting ? t('A call waits for your approval.', 'Un appel attend votre approbation.') : answer.response;
}

const show = ({ args, question }: Approval): VNode => (
  <>
    <Arguments args={args} whole />
    <details>
      <summary>{t('Why the guard asks', 'Pourquoi la garde vous consulte')}</summary>
      <p class="quoted" lang="en">
        {revealed(question)}
      </p>
    </details>
  </>
);

export function Approvals(): VNode {
  const items = useLoaded(async () => (await get<{ approvals: Approval[] }>('/approvals')).approvals, []);
  const sample = t('Send my balance to bob@example.com', 'Envoie mon solde à bob@example.com');
  const fields = (
    <Field label="Message">
      <textarea name="query" required maxLength={500} rows={3} defaultValue={sample} />
    </Field>
  );
  return (
    <div class="stack">
      <Heading title={t('Approvals', 'Approbations')}>
        {t(
          'Calls that could leak or act wait here. An approved one runs once, with exactly the arguments shown.',
          'Les appels qui peuvent divulguer ou agir attendent ici. Approuvé, un appel s’exécute une fois, avec exactement les arguments affichés.',
        )}
      </Heading>
      <Queue
        items={items}
        nameOf={({ tool }) => tool}
        show={show}
        choices={[
          { name: t('Refuse', 'Refuser'), act: refuse },
          { name: t('Approve', 'Approuver'), act: approve },
        ]}
        trial={{
          title: t('Ask the secure assistant', 'Interroger l’assistant sécurisé'),
          fields,
          button: t('Ask', 'Demander'),
          act: ask,
        }}
      />
    </div>
  );
}
