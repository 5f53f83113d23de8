import type { SecretRule, SignRule, Undecided } from './kinds.ts';
import { literalAt } from './literals.ts';
import { isPlaceholder, TEXTBOOK_PASSWORD } from './placeholders.ts';
import { matchEnd, searchTail } from './search.ts';
import { patternAt } from './signs.ts';
import { isStandIn, looksChosen } from './values.ts';

// Passwords that have no name, and are known by their place in a command, a call or a statement.

interface Place {
  /** The plain text of each command or call, between bars, and a pattern for the way from there to the value. */
  lead: string;
  link: string;
  /** The value is a user's name, this, and the password. */
  after?: string;
  /** The same place holds other things too, so the value must look like a password. */
  isLoose?: boolean;
  isQuoted?: boolean;
}

const raw = String.raw;
/** The arguments of one command, over lines that a backslash joins, up to an option. */
const upTo = (option: string): string => raw`(?= )(?:[^\n|;&]|\\\r?\n){0,240}?[ \t]${option}`;
const ARGUMENT = raw`(?:"[^"\n]{0,120}"|'[^'\n]{0,120}'|[\w.$]{1,40}),\s{0,24}`;

const COMMANDS: Place[] = [
  { lead: 'curl', link: upTo('(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])'), after: ':' },
  { lead: 'http -|https -', link: '(?:a |-auth[ =])', after: ':' },
  { lead: ' -u | --user| --creds| --auth', link: '[ =]?', after: ':', isLoose: true },
  { lead: ' -u | -U | --user', link: raw`(?:name)?[ =]?\S{1,64} -[pP] ?`, isLoose: true },
  { lead: ' -t | -k ', link: raw`(?=[\w+/-]{40})(?=\S{0,40}[A-Z])`, isLoose: true },
  { lead: 'smbclient|rpcclient', link: upTo('-U ?'), after: '%' },
  { lead: 'lftp', link: upTo('-u '), after: ',' },
  { lead: 'mysql|mariadb|7z|unrar', link: `[a-z-]{0,6}${upTo('-p(?! )')}` },
  { lead: 'sshpass', link: ' -p ?' },
  { lead: ' login', link: raw`(?<=\b(?:docker|podman|buildah|oras|registry|az|oc|cf) login)${upTo('-p ')}` },
  { lead: 'mongo', link: `(?:sh|dump|restore|export)?(?= -)${upTo('-p ')}` },
  { lead: 'redis-cli|valkey-cli', link: upTo('-a ') },
  { lead: 'sqlcmd|zip|ipmitool|mosquitto_pub|mosquitto_sub', link: upTo('-P ') },
  { lead: 'ldap', link: `(?:search|add|modify|delete|whoami)${upTo('-w ')}` },
  { lead: 'security add-', link: `(?:generic|internet)-password${upTo('-w ')}` },
  { lead: 'openssl', link: upTo('(?:-[kK] |-pass(?:in|out|word)? pass:)') },
  { lead: 'htpasswd', link: raw` -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,120} ){1,2}`, isLoose: true },
];

const CALLS: Place[] = [
  { lead: 'jwt.', link: raw`(?:sign|verify|encode|decode)\((?:\{[^{}\n]{0,120}\}, ?|${ARGUMENT})`, isQuoted: true },
  { lead: 'Credential', link: raw`s?\((?:${ARGUMENT}){1,3}(?=\S{1,130}\))`, isQuoted: true, isLoose: true },
  {
    lead: 'auth=|auth = |BasicAuth|basicAuth|DigestAuth|basic_auth|NetworkCredential|PlainCredential|PasswordCredential|PasswordAuthentication',
    link: raw`s?\(\s{0,24}${ARGUMENT}`,
    isQuoted: true,
  },
  { lead: '.login|.auth|.signIn|.simple_bind_s', link: raw`\w{0,24}\(${ARGUMENT}`, isQuoted: true, isLoose: true },
  { lead: 'getConnection|mysqli|new PDO', link: raw`(?:_connect)?\(\s{0,24}${ARGUMENT}${ARGUMENT}`, isQuoted: true },
];

const STATEMENTS: Place[] = [
  { lead: ' /u:| /user:', link: raw`\S{1,64} (?:/p(?:ass(?:word)?)?:)?`, isLoose: true },
  { lead: 'net use ', link: raw`(?:\S{1,2} )?\S{1,120} `, isLoose: true },
  { lead: 'mc alias set', link: raw`(?: \S{1,120}){3} `, isLoose: true },
  { lead: ' login ', link: '(?=[A-Za-z\\d]{32})', isLoose: true },
  { lead: '"kty"', link: raw`[^{}]{0,400}?"[kd]": ?`, isQuoted: true },
  { lead: 'rabbitmqctl add_user|rabbitmqctl change_password|net user', link: raw` \S{1,64} `, isLoose: true },
  { lead: 'snmp-server community|rocommunity|rwcommunity', link: ' ', isLoose: true },
  { lead: 'IDENTIFIED', link: raw` (?:WITH \w{1,32} )?BY ` },
  { lead: 'identified', link: raw`(?<=' identified) (?:with \w{1,32} )?by (?=')` },
  { lead: 'ConvertTo-SecureString', link: ' (?:-String )?', isQuoted: true },
];

function passwordAt(text: string, at: number, place: Place, undecided?: Undecided): [number, number] | undefined {
  const { after, isLoose, isQuoted } = place;
  const literal = literalAt(text, at, undecided);
  if (!literal || (isQuoted && !literal.isQuoted) || (after && !literal.text.includes(after))) return undefined;
  const skipped = after ? literal.text.indexOf(after) + 1 : 0;
  const password = literal.text.slice(skipped);
  const isStandingIn = isStandIn(password) || TEXTBOOK_PASSWORD.test(password) || /^[-$]\D*$/.test(password);
  if (password.length < 3 || isStandingIn || (isLoose && !looksChosen(password))) return undefined;
  return [literal.start + skipped, literal.start + literal.text.length];
}

function ruleFor(place: Place): SignRule {
  let pattern: RegExp | undefined;
  return {
    signs: place.lead.split('|'),
    findAt(text, at, report, undecided) {
      pattern ??= new RegExp(`(?:${place.lead.replaceAll('.', '\\.')})${place.link}`, 'y');
      const end = matchEnd(pattern, text, at);
      const span = end >= 0 && passwordAt(text, end, place, undecided);
      if (span) report('password', ...span);
      return at + 1;
    },
  };
}

export const positionalRules = (): SignRule[] => [...COMMANDS, ...CALLS, ...STATEMENTS].map(ruleFor);

const PIPED =
  /\b(?:echo|printf)(?: -n| ["']%s["'])? (["']?)([^\s"'|]{4,128})\1 ?\| ?(?:sudo -S|(?:sudo )?(chpasswd)|[^\n|]{0,160}(?:--(?:password-stdin|with-token|stdin)| secrets? (?:create|put|set|versions)))/dy;

/** A password that `echo` pipes into a command which reads one. */
export const pipedRule: SecretRule = {
  ...patternAt(['echo ', 'printf '], PIPED, ({ 2: piped = '', 3: hasUser, indices }, report) => {
    const password = hasUser ? piped.slice(piped.indexOf(':') + 1) : piped;
    const end = indices?.[2]?.[1] as number;
    if (!isPlaceholder(password) && !TEXTBOOK_PASSWORD.test(password)) report('password', end - password.length, end);
  }),
  unfinished: (text) =>
    searchTail(text, /\b(?:echo|printf)(?: -n| ["']%s["'])? [^\s|]{4,130}(?: | ?\|[^\n|]{0,180})$/, 330),
};
