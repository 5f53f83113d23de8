import { hmac, sha256 } from '../decision/digest.ts';

export const LOG_VERSION = 1;

/** The place of a record in the chain. */
export interface Link {
  seq: number;
  hash: string;
}

export const BEFORE_FIRST: Link = { seq: 0, hash: '0'.repeat(64) };

/** Every line ends so. The hash covers the bytes before this ending, so no reader need write JSON the same way. */
export const LINE_ENDING = /,"seq":(\d{1,15}),"prev":"([\da-f]{64})","hash":"([\da-f]{64})"\}\r?$/;
export const KEYED_FIELD = '"keyed":true,';
export const HASH_FIELD = ',"hash":"';
const OWN_FIELDS = ['version', 'keyed', 'seq', 'prev', 'hash'];

export const hashOf = (text: string, key: string | undefined): string => (key ? hmac(text, key) : sha256(text));

/** The line that follows `previous`, without its line break. */
export function chainLine(event: object, previous: Link, key: string | undefined): string {
  // Copying the event would cost more than hashing it.
  const own = OWN_FIELDS.some((name) => name in event)
    ? Object.fromEntries(Object.entries(event).filter(([name]) => !OWN_FIELDS.includes(name)))
    : event;
  const fields = JSON.stringify(own).slice(1, -1);
  const link = `"seq":${previous.seq + 1},"prev":"${previous.hash}"`;
  const body = `{"version":${LOG_VERSION},${key ? KEYED_FIELD : ''}${fields && `${fields},`}${link}`;
  return `${body}${HASH_FIELD}${hashOf(body, key)}"}`;
}
