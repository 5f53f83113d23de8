/** Runs in the report, where it is written out as text, so it may use nothing from outside itself. */
export function lightPaths(): void {
  const diagram = document.getElementById('diagram') as HTMLElement;
  let chosen: HTMLElement | null = null;

  function choose(card: HTMLElement | null): void {
    chosen?.querySelector('button')?.setAttribute('aria-pressed', 'false');
    chosen = card;
    card?.querySelector('button')?.setAttribute('aria-pressed', 'true');
    const keys = new Set(card?.dataset.lights?.split(' '));
    diagram.classList.toggle('focused', card !== null);
    for (const part of diagram.querySelectorAll<SVGElement>('[data-key]'))
      part.classList.toggle('lit', keys.has(part.dataset.key ?? ''));
    const session = card?.dataset.session;
    const target =
      card &&
      (diagram.querySelector(`[data-sessions~="${session}"] [data-key="${session}"]`) ?? diagram.querySelector('.lit'));
    if (target)
      diagram.scrollTop +=
        target.getBoundingClientRect().top - diagram.getBoundingClientRect().top - diagram.clientHeight / 2;
  }

  document.getElementById('cards')?.addEventListener('click', (event) => {
    const card = (event.target as Element).closest<HTMLElement>('.finding');
    if (card) choose(card === chosen ? null : card);
  });
  document.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') choose(null);
  });
}
