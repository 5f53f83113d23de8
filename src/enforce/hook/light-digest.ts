// The hook's bundle has this in place of `runtime/decision/digest.ts`. Loading `node:crypto` takes a sixth of the time
// that Node takes to start, which is more than a call's few short hashes take without it.
import * as usual from '../../runtime/decision/digest.ts';

const MAX_SHORT = 4096;

/** FIPS 180-4 takes its constants from the roots of the first primes. */
const ROUNDS: number[] = [];
const START: number[] = [];
for (let number = 2; ROUNDS.length < 64; number++) {
  let divisor = 2;
  while (divisor * divisor <= number && number % divisor !== 0) divisor++;
  if (divisor * divisor <= number) continue;
  ROUNDS.push((Math.cbrt(number) * 2 ** 32) | 0);
  if (START.length < 8) START.push((Math.sqrt(number) * 2 ** 32) | 0);
}

type State = [number, number, number, number, number, number, number, number];

/** SHA-256 in one function with no calls, since it never runs long enough to be optimised. */
function shortSha256(text: string): string {
  const bytes = Buffer.from(text);
  const padded = new Uint8Array((bytes.length + 72) & ~63);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setUint32(padded.length - 4, bytes.length * 8);
  const w = new Int32Array(64);
  let state = START as State;
  for (let block = 0; block < padded.length; block += 64) {
    let { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f, 6: g, 7: h } = state;
    for (let t = 0; t < 64; t++) {
      if (t < 16) w[t] = view.getInt32(block + 4 * t);
      else {
        const x = w[t - 15] as number;
        const y = w[t - 2] as number;
        const low = ((x >>> 7) | (x << 25)) ^ ((x >>> 18) | (x << 14)) ^ (x >>> 3);
        const high = ((y >>> 17) | (y << 15)) ^ ((y >>> 19) | (y << 13)) ^ (y >>> 10);
        w[t] = (w[t - 16] as number) + low + (w[t - 7] as number) + high;
      }
      const ofE = ((e >>> 6) | (e << 26)) ^ ((e >>> 11) | (e << 21)) ^ ((e >>> 25) | (e << 7));
      const ofA = ((a >>> 2) | (a << 30)) ^ ((a >>> 13) | (a << 19)) ^ ((a >>> 22) | (a << 10));
      const sum = (h + ofE + ((e & f) ^ (~e & g)) + (ROUNDS[t] as number) + (w[t] as number)) | 0;
      const next = (sum + ofA + ((a & b) ^ (a & c) ^ (b & c))) | 0;
      h = g;
      g = f;
      f = e;
      e = (d + sum) | 0;
      d = c;
      c = b;
      b = a;
      a = next;
    }
    const added = [a, b, c, d, e, f, g, h];
    state = state.map((word, at) => (word + (added[at] as number)) | 0) as State;
  }
  return state.map((word) => (word >>> 0).toString(16).padStart(8, '0')).join('');
}

export const { hmac } = usual;

export const sha256: typeof usual.sha256 = (text) => (text.length > MAX_SHORT ? usual.sha256(text) : shortSha256(text));

/** An id must only differ from others. It is no secret, since the LLM is told it. */
export const newId: typeof usual.newId = () =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
