import { checkString } from './limits.ts';

const HTML_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Makes text safe as the content of an element or of a quoted attribute. */
export function escapeHtml(text: string): string {
  checkString(text);
  return text.replace(/[&<>"']/g, (character) => HTML_ENTITIES[character] as string);
}

/** Replaces each character that could move the cursor, change colours, break the line or reorder it. */
export function escapeTerminal(text: string): string {
  checkString(text);
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    /\s/.test(character) ? ' ' : '\ufffd',
  );
}

/** Makes text one CSV field that a spreadsheet shows and never evaluates. A plain number stays a number. */
export function escapeSpreadsheetCell(text: string): string {
  checkString(text);
  const isFormula = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/.test(text) && !/^[+-]\d+(?:\.\d+)?$/.test(text);
  const cell = isFormula ? `'${text}` : text;
  return isFormula || /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** Makes a pattern that matches just this text. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
