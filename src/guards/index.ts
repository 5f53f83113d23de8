export * from './detectors.ts';
export { escapeHtml, escapeTerminal } from './escape.ts';
export { GuardError, type GuardErrorCode, MAX_TEXT_LENGTH } from './limits.ts';
