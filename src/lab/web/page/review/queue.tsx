import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { type Loaded, useAction } from '../hooks.ts';
import { t, timeOf } from '../language.ts';
import { Failure, fieldsOf, Loading, Result } from '../parts.tsx';
import { revealed } from '../quoted.tsx';

interface Waiting {
  id: string;
  user: string;
  created_at: string;
}

/** Each action gives the sentence that reports it. */
interface QueueProps<Item> {
  items: Loaded<Item[]>;
  nameOf(item: Item): string;
  show(item: Item): ComponentChildren;
  choices: { name: string; act(item: Item): Promise<string> }[];
  /** A form that puts something in the queue. */
  trial: {
    title: string;
    fields: VNode;
    button: string;
    act(fields: Record<string, string | undefined>): Promise<string>;
  };
}

export function Queue<Item extends Waiting>({ items, nameOf, show, choices, trial }: QueueProps<Item>): VNode {
  const deciding = useAction(items.reload);
  const trying = useAction(items.reload);
  const title = useRef<HTMLHeadingElement>(null);

  async function decide(action: () => Promise<string>): Promise<void> {
    await deciding.run(action);
    // The pressed button is about to go.
    title.current?.focus();
  }

  function submit(event: Event): void {
    const fields = fieldsOf(event);
    trying.run(() => trial.act(fields));
  }

  return (
    <div class="queue">
      <section class="stack">
        <div class="spread">
          <h2 ref={title} tabIndex={-1}>
            {t('Waiting', 'En attente')} {items.value && `(${items.value.length})`}
          </h2>
          <button type="button" onClick={items.reload}>
            {t('Refresh', 'Actualiser')}
          </button>
        </div>
        <Result of={deciding} />
        {items.value ? (
          items.value.length === 0 && <p class="empty">{t('Nothing is waiting.', 'Rien n’est en attente.')}</p>
        ) : items.error ? (
          <Failure {...items} />
        ) : (
          <Loading />
        )}
        {items.value?.map((item) => (
          <article key={item.id} class="card stack">
            <div class="spread">
              <h3>
                <code>{revealed(nameOf(item))}</code>
              </h3>
              <p class="soft">
                {item.user} · {timeOf(item.created_at)}
              </p>
            </div>
            {show(item)}
            <div class="actions">
              {choices.map(({ name, act }) => (
                <button key={name} type="button" onClick={() => decide(() => act(item))}>
                  {name}
                </button>
              ))}
            </div>
          </article>
        ))}
      </section>
      <form class="card stack" onSubmit={submit}>
        <h2>{trial.title}</h2>
        {trial.fields}
        <button type="submit" class="primary">
          {trial.button}
        </button>
        <Result of={trying} />
      </form>
    </div>
  );
}
