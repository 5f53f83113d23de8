import { checkText, GuardError, MAX_TEXT_LENGTH } from './limits.ts';

/** Takes the text held so far. Returns what may go out, and the end of the text, which must wait for more. */
export type StreamStep = (held: string, ended: boolean) => [out: string, rest: string];

const ALWAYS_RETRY_BELOW = 512;

/** A stream that holds back only what its step cannot judge yet. */
export function guardStream(step: StreamStep): TransformStream<string, string> {
  let held = '';
  let retryAt = 0;
  const advance = (controller: TransformStreamDefaultController<string>, ended: boolean): void => {
    const [out, rest] = step(held, ended);
    held = rest;
    // Looking at a long undecided text again after every chunk would cost its length squared.
    retryAt = held.length < ALWAYS_RETRY_BELOW ? 0 : Math.min(held.length * 1.125, MAX_TEXT_LENGTH);
    if (out) controller.enqueue(out);
  };
  return new TransformStream({
    transform(chunk, controller) {
      checkText(chunk);
      held += chunk;
      if (held.length >= retryAt) advance(controller, false);
      if (held.length > MAX_TEXT_LENGTH) {
        throw new GuardError('ERR_TOO_LARGE', `The stream ran for over ${MAX_TEXT_LENGTH} characters without a break.`);
      }
    },
    flush: (controller) => advance(controller, true),
  });
}
