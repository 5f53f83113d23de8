import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  ApiError,
  type Credential,
  forgetCredential,
  get,
  keepCredential,
  post,
  SIGNED_OUT,
  send,
  storedCredential,
} from './api.ts';
import { useLoaded } from './hooks.ts';
import type { Caller, LabFacts } from './lab-facts.ts';
import { t, type Words } from './language.ts';
import { Field, fieldsOf } from './parts.tsx';

const PROBLEMS = {
  link: ['This link has been used, or has expired.', 'Ce lien a déjà servi, ou il a expiré.'],
  key: ['The lab does not accept that.', 'Le labo ne l’accepte pas.'],
  ended: ['Your sign-in has ended.', 'Votre connexion a pris fin.'],
} satisfies Record<string, Words>;

interface Session {
  caller?: Caller;
  busy: boolean;
  problem?: string;
  signIn(key: string): Promise<void>;
  signOut(): Promise<void>;
}

const isRefusal = (error: unknown): boolean => error instanceof ApiError && error.status === 401;
const whoAmI = (): Promise<Caller> => get('/auth/capabilities');

/** `code` is that of a sign-in link, while it is in the address. */
export function useSession(code: string | undefined): Session {
  const [problem, setProblem] = useState<Words>();
  const report = (error: Error, refusal: Words): void =>
    setProblem(isRefusal(error) ? refusal : [error.message, error.message]);

  const caller = useLoaded(async () => {
    if (!code) return storedCredential() ? whoAmI() : undefined;
    await post<Credential>('/lab/sign-in', { code }).then(keepCredential, (error) => report(error, PROBLEMS.link));
    location.replace('#/attacks');
    return undefined;
  }, [code]);

  useEffect(() => {
    const end = (): void => {
      setProblem(PROBLEMS.ended);
      caller.reload();
    };
    addEventListener(SIGNED_OUT, end);
    return () => removeEventListener(SIGNED_OUT, end);
  }, []);

  return {
    caller: caller.value,
    busy: code !== undefined || (caller.busy && storedCredential() !== null),
    problem: problem ? t(...problem) : caller.error?.message,
    async signIn(key) {
      // Other characters cannot stand in a header.
      if (!/^[ -~]+$/.test(key)) return setProblem(PROBLEMS.key);
      keepCredential({ key });
      setProblem(undefined);
      await whoAmI().then(caller.reload, (error) => report(error, PROBLEMS.key));
    },
    async signOut() {
      const id = storedCredential()?.id;
      const failure =
        id &&
        (await send('DELETE', `/auth/keys/${id}`).then(
          () => undefined,
          (error: Error) => error,
        ));
      forgetCredential();
      if (failure) report(failure, PROBLEMS.ended);
      else setProblem(undefined);
      caller.reload();
    },
  };
}

export function SignIn({ lab, session }: { lab: LabFacts; session: Session }): VNode {
  const takesKeys = lab.auth_mode === 'static';
  return (
    <form class="card sign-in" onSubmit={(event) => session.signIn(fieldsOf(event).key?.trim() ?? '')}>
      <h1>
        {session.caller
          ? t('This page is for admins', 'Cette page est réservée aux admins')
          : t('Sign in', 'Connexion')}
      </h1>
      <p>
        {takesKeys
          ? t(
              'Open the link that the lab printed in your terminal, or paste an API key.',
              'Ouvrez le lien que le labo a affiché dans votre terminal, ou collez une clé d’API.',
            )
          : t('This lab takes bearer tokens. Paste one.', 'Ce labo accepte des jetons d’accès. Collez-en un.')}
      </p>
      <Field label={takesKeys ? t('API key', 'Clé d’API') : t('Token', 'Jeton')}>
        <input name="key" type="password" autoComplete="off" required />
      </Field>
      {session.problem && (
        <p role="alert" class="notice bad">
          {session.problem}
        </p>
      )}
      <button type="submit" class="primary">
        {t('Sign in', 'Se connecter')}
      </button>
      {takesKeys && (
        <>
          <p class="soft">{t('No key at hand? This makes one:', 'Pas de clé sous la main ? Créez-en une :')}</p>
          <pre class="command">edgecut lab keys create --role admin</pre>
        </>
      )}
      <p>
        <a href="#/lessons">{t('The lessons need no sign-in.', 'Les leçons se lisent sans connexion.')}</a>
      </p>
    </form>
  );
}
