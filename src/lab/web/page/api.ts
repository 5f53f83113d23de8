import { t } from './language.ts';

const STORED = 'edgecut-credential';
export const SIGNED_OUT = 'edgecut-signed-out';

/** `id` is there for a key that came from the sign-in link. */
export interface Credential {
  key: string;
  id?: string;
}

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const storedCredential = (): Credential | null =>
  JSON.parse(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED) ?? 'null');

export function forgetCredential(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORED);
}

/** The link's key ends with the lab, so other tabs may share it. A pasted key lasts, so it stays in its tab. */
export function keepCredential(credential: Credential): void {
  forgetCredential();
  (credential.id ? localStorage : sessionStorage).setItem(STORED, JSON.stringify(credential));
}

function headersFor({ key }: Credential): Record<string, string> {
  return /^eyJ[\w-]+\.[\w-]+\./.test(key) ? { authorization: `Bearer ${key}` } : { 'x-api-key': key };
}

async function errorOf(response: Response): Promise<ApiError> {
  if (response.status === 429) {
    const seconds = response.headers.get('retry-after');
    const wait = t(`Too many requests. Try again in ${seconds} s.`, `Trop de requêtes. Réessayez dans ${seconds} s.`);
    return new ApiError(429, wait);
  }
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  const said = Array.isArray(detail) ? detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join(' ') : detail;
  return new ApiError(response.status, `${t('The lab answered', 'Le labo a répondu')} ${response.status}. ${said}`);
}

export async function send(method: string, path: string, body?: object): Promise<Response> {
  const credential = storedCredential();
  const headers = credential ? headersFor(credential) : {};
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, t('The lab does not answer. Is it running?', 'Le labo ne répond pas. Est-il démarré ?'));
  });
  if (response.ok) return response;
  if (response.status === 401 && credential && path !== '/lab/sign-in') {
    forgetCredential();
    dispatchEvent(new Event(SIGNED_OUT));
  }
  throw await errorOf(response);
}

export const get = async <T>(path: string): Promise<T> => (await send('GET', path)).json();
export const post = async <T>(path: string, body?: object): Promise<T> => (await send('POST', path, body)).json();
