/** Something that the lab depends on does not answer. The request gets a 503, and the next one tries again. */
export class UnavailableError extends Error {
  override readonly name = 'UnavailableError';

  constructor(service: 'database' | 'model' | 'identity provider', cause: unknown) {
    super(`The ${service} is unavailable. Try again shortly.`, { cause });
  }
}
