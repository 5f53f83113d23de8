/**
 * What a name promises of its value. A `password` is chosen by a person, a `key` is random, and a `secret` may be
 * either. A loose name, such as `pass` or `OPENAI_KEY`, has other uses too, so its value must look the part.
 */
export interface SecretName {
  holds: 'password' | 'secret' | 'key';
  isLoose: boolean;
}

/** A part of every such name. Text without one is never looked at more closely. */
export const NAME_SIGNS = (
  'pass login pw secret token key auth cred psk sig= signature= code= salt pepper mdp senha contrase kennwort ' +
  'wachtwoord mnemonic seed_phrase _pat -pat _pin -pin пароль Пароль ПАРОЛЬ 密码 密钥 パスワード 비밀번호'
).split(' ');

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.replaceAll(' ', '|')})$`);

const PASSWORD =
  /pass(?:w(?:or)?d|wort|phrase|code)$|pwd$|(?:db|ssh|require|master|store|key|root|admin|user|smtp|sql|pg|bind)(?:pass|pw)$|^(?:masterauth|mnemonic|psk|mdp|senha|contraseña|kennwort|wachtwoord|пароль)$|(?:密码|パスワード|비밀번호)$/;
/** Words that follow a name and leave its meaning as it is. */
const ENDING = oneOf(
  '\\d+ v\\d value val prod production dev staging test live local old new primary secondary b64 base64 base hex ' +
    'plain plaintext raw str string data confirm confirmation ro rw',
);
const KEY_OWNER =
  'api access account private priv auth signing sign encryption encrypt crypto master subscription secret client app ' +
  'application license licence admin service shared preshared session hmac aes jwt consumer developer deploy write role';
const OWNS_KEY = oneOf(KEY_OWNER);
const GLUED_KEY = new RegExp(`(?:${KEY_OWNER.replaceAll(' ', '|')})key$`);
const OWNS_SECRET = oneOf('jwt client app session webhook signing cookie api auth nextauth shared consumer oauth hmac');
/** Keys of tables, caches and keyboards, and those that are meant to be seen. */
const PLAIN_KEY = oneOf(
  'public pub publishable site foreign partition sort range hash row cache idempotency object s3 file blob ' +
    'translation i18n message index unique lookup node item group query map gpg host issue project meta id ' +
    'search dedupe dedup lock state entity record parent source target event tag field column config websocket',
);
const PLAIN_TOKEN = oneOf(
  'page next continuation cursor sync idempotency request client csrf xsrf key bos eos pad unk sep cls mask start end ' +
    'stop cancel cancellation resume pagination change lock progress',
);
/** These make the name of a label or a switch: `forgotPassword`, `show_password`. */
const LABEL = oneOf(
  'forgot show hide reset change enter invalid wrong incorrect has is use no missing label error err',
);

/** The word before a name belongs to it in "API key" and `secret.key`. */
export const NAME_BEFORE = new RegExp(
  String.raw`(?<=\b((?:(?:${KEY_OWNER.replaceAll(' ', '|')}|mot de)[ .]){1,2}))`,
  'iy',
);

const name = (holds: SecretName['holds'], isLoose = false): SecretName => ({ holds, isLoose });

export const PASSWORD_NAME = name('password');
/** A lone `key` is mostly that of a table or a list. */
export const BARE_KEY = name('key', true);

function classify(written: string): SecretName | undefined {
  const words = written
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=\d$)/g, ' ')
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);
  while (words.length > 1 && ENDING.test(words.at(-1) as string)) words.pop();
  const [last = '', before = '', earlier = ''] = words.toReversed();
  const isLabel = words.some((word) => LABEL.test(word));
  if (PASSWORD.test(last) || /^(?:de passe|key material|seed phrase)$/.test(`${before} ${last}`))
    return earlier === 'public' ? undefined : name('password', isLabel);
  if (/^(?:pass|pw|pin)$/.test(last))
    return name(
      'password',
      !/^[A-Z\d_]+_P(?:ASS|W)$|\wpass$/.test(written) && !/^(?:db|admin|smtp|user|mail|ssh|become|root)$/.test(before),
    );
  if (last.endsWith('secret')) return name(OWNS_SECRET.test(before) || /^[A-Z_]+$/.test(written) ? 'secret' : 'key');
  if (last.endsWith('token')) return PLAIN_TOKEN.test(before) ? undefined : name('key');
  if (last === 'key' && before === 'secret') return name('secret');
  if (GLUED_KEY.test(last) || last.endsWith('密钥')) return name('key');
  if (/^keys?$/.test(last)) {
    if (OWNS_KEY.test(before) && earlier !== 'public') return name('key', last === 'keys');
    if (words.join() === 'key') return BARE_KEY;
    return before === '' || PLAIN_KEY.test(before) || last === 'keys' ? undefined : name('key', true);
  }
  if (/^(?:auth|authorization|credentials?|creds|pepper|login)$/.test(last)) return name('key', true);
  return before !== '' && /^(?:pat|salt)$/.test(last) ? name('key', true) : undefined;
}

const MOST_REMEMBERED = 2000;
const remembered = new Map<string, SecretName | undefined>();

/** Reads a name in any style: `DB_PASSWORD`, `jdbc.password`, `clientSecret2`, `X-Api-Key`, "API key". */
export function secretName(written: string): SecretName | undefined {
  if (!remembered.has(written)) {
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    // A copy, since a slice would keep the whole of the caller's text in memory.
    remembered.set([...written].join(''), classify(written));
  }
  return remembered.get(written);
}
