export type Language = 'en' | 'fr';
/** A text in English and in French. The two stand together, so that neither can be forgotten. */
export type Words = readonly [en: string, fr: string];

const STORED = 'edgecut-language';

export const language = (): Language => (document.documentElement.lang === 'fr' ? 'fr' : 'en');

export function setLanguage(chosen: Language): void {
  document.documentElement.lang = chosen;
  localStorage.setItem(STORED, chosen);
}

export function restoreLanguage(): void {
  document.documentElement.lang = (localStorage.getItem(STORED) ?? navigator.language).startsWith('fr') ? 'fr' : 'en';
}

/** French has a space before some signs, at which a line must not break. */
export const t = (...[en, fr]: Words): string =>
  language() === 'fr' ? fr.replace(/ (?=[:;?!»%])|(?<=«) /g, '\u00a0') : en;

export const timeOf = (moment: string): string =>
  new Date(moment).toLocaleString(t('en-GB', 'fr-FR'), { dateStyle: 'short', timeStyle: 'medium' });

export const numberOf = (value: number): string => value.toLocaleString(language(), { maximumFractionDigits: 2 });
