// The hook's bundle has this in place of `runtime/decision/digest.ts`. Loading `node:crypto` takes a sixth of the time
// that Node takes to start, which is more than a call's few short hashes take without it.
import { sha256 as portable } from '@noble/hashes/sha2.js';
import * as usual from '../../runtime/decision/digest.ts';

const MAX_SHORT = 4096;

export const { hmac } = usual;

export const sha256: typeof usual.sha256 = (text) =>
  text.length > MAX_SHORT ? usual.sha256(text) : Buffer.from(portable(Buffer.from(text))).toString('hex');

/** An id must only differ from others. It is no secret, since the LLM is told it. */
export const newId: typeof usual.newId = () =>
  sha256(`${Date.now()} ${process.pid} ${Math.random()} ${Math.random()}`).replace(
    /^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
    '$1-$2-4$3-8$4-$5',
  );
