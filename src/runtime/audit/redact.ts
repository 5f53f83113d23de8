import { findSecrets } from '../../guards/index.ts';
import { isPlainObject } from '../decision/arguments.ts';
import type { AuditEvent } from './event.ts';

const REDACTED = '[redacted]';
const SECRET_NAME = /pass(?:word|wd|phrase)|secret|token$|(?:api|access|private)[-_]?key|authorization|cookie|credential/i;
const MAX_TEXT = 2_000;
const MAX_ARGUMENTS = 16_000;

const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}… (${text.length - most} more characters)` : text;

/** The event without secrets, and of bounded size. Text is cut only afterwards, since half a secret is not found. */
export function redactEvent(event: AuditEvent): AuditEvent {
  let found = false;
  const text = (value: string): string => {
    let [clean, from] = ['', 0];
    for (const { start, end } of findSecrets(value)) {
      found = true;
      if (start >= from) clean += value.slice(from, start) + REDACTED;
      from = Math.max(from, end);
    }
    return shorten(clean + value.slice(from), MAX_TEXT);
  };
  const data = (value: unknown): unknown => {
    if (typeof value === 'string') return text(value);
    if (Array.isArray(value)) return value.map(data);
    if (!isPlainObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      if (!SECRET_NAME.test(key) || item === null || typeof item === 'boolean') return [text(key), data(item)];
      found = true;
      return [text(key), REDACTED];
    });
    return Object.fromEntries(entries);
  };

  const { args, reason, ...rest } = event;
  const clean = data(rest) as AuditEvent;
  const cleanArgs = data(args);
  // A reason quotes arguments and may cut them short, so that a secret in them is no longer recognised.
  clean.reason = text(found ? reason.replace(/"(?:[^"\\]|\\.)*"/g, REDACTED) : reason);
  if (args !== undefined) {
    const json = JSON.stringify(cleanArgs);
    clean.args = json.length > MAX_ARGUMENTS ? shorten(json, MAX_ARGUMENTS) : cleanArgs;
  }
  return clean;
}
