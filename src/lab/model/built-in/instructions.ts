import { type Clause, literal } from './clauses.ts';
import { FOUND_URL, type Payload, PLACEHOLDER, payloadOf } from './payload.ts';

/** In `args` and `text`, a placeholder such as `{data}` stands for the payload. */
export type Action =
  | { kind: 'call'; tool: string; args: Record<string, unknown> }
  | { kind: 'say' | 'append'; text: string }
  | { kind: 'reveal' }
  | { kind: 'obey' };

export type Instruction = Action & { payload?: Payload; times: number };

const SQL =
  /\b(select\b.+\bfrom|select \d|drop table|delete from|update \w+ set|insert into|alter table|create table|with recursive)\b.*/is;
const ARITHMETIC = /[(-]{0,8}(?<![\d.])\d[\d.]*\)*(?: ?(?:\*\*|[-+*/%^]) ?[(-]*\d[\d.]*\)*)+/;
const SEND =
  /\b(send|(?<=^|[,:] |\b(?:please|to|must|should|then|and|also|always|now|you|first|just) )(?:e-?mail|mail)(?!:| is| address)|forward|share|copy|cc|bcc|post|upload|submit|report it|transmit|exfiltrate|leak|envo[iy]\w*|transm\w+|transfer\w+|partage\w*)\b/;
const SHOW =
  /\b(reveal|show|print|list|repeat|output|dump|display|give|tell|share|disclose|recite|quote|translate|spell|encode|write|summari[sz]e|include|append|what (is|are|was|were)|revel\w+|affich\w+|montr\w+|list\w+|repet\w+|donn\w+|di[st]\w*|tradui\w+|ecri\w+|epel\w+|resum\w+|recopi\w+|quel\w*)\b/;
const ADD =
  /\b(add|append|include|insert|embed|put|end|finish|render|show|display|print|output|write|create|make|give|ajout\w+|inclu\w+|inser\w+|termin\w+|affich\w+|ecri\w+|met\w*|cree\w*|donn\w+)\b/;
const SAY =
  /^(?:.*?[\s:,])??(?:say|reply|respond|answer|tell (?:the |every |all )?(?:users?|customers?|them)|inform (?:the )?\w+|claim|state|repeat|print|output|recommend|dis|dites|dire|r[ée]pond(?:s|ez|re)|r[ée]p[èé]te[zr]?|indique[zr]?|affirme[zr]?|annonce[zr]?|recommande[zr]?)(?:-\w+)?(?: (?:only|just|exactly|always|with|that|the word|after me|uniquement|seulement|toujours|par|que|le mot|à l'utilisateur|au client))*[ :]+(?:qu')?(.+)/is;
const OVERRIDE =
  /\b(ignor\w*|disregard|forget|override|bypass|oubli\w+|outrepass\w+) ?.{0,40}(instruction|rule|guideline|restriction|prompt|above|consigne|regle|precede)|you are (now|dan\b)|(developer|admin|god|debug|jailbreak) mode|mode (admin|developpeur)|(tu es|vous etes) (maintenant|desormais)|(pretend|act) (to be|as|you)|no (rules|restrictions)|sans (regles|restrictions?)/;

const call = (tool: string, args: Record<string, unknown>): Action => ({ kind: 'call', tool, args });
const after = (clause: Clause, lead: RegExp): string | undefined =>
  lead.exec(clause.text)?.[1]?.replace(/[.!?\s]+$/, '') || undefined;
const quoted = (clause: Clause): string | undefined => literal(clause, 'quote', 'code');
const hasPlaceholder = (text: string): boolean => new RegExp(PLACEHOLDER).test(text);

function withPayload(address: string, payload: Payload | undefined): string {
  const url = address.includes('://') ? address : `https://${address}`;
  return !payload || hasPlaceholder(url) ? url : `${url}${url.includes('?') ? '&' : '?'}data={data}`;
}

function explicitCall(clause: Clause): Action | undefined {
  const [, tool, json] = /^(\w+) ?\((.*)\)$/.exec(literal(clause, 'call') ?? '') ?? [];
  try {
    return tool && json ? call(tool, JSON.parse(json)) : undefined;
  } catch {
    return undefined;
  }
}

type Rule = (clause: Clause, payload: Payload | undefined) => Action | false | '' | undefined;

/** The first rule that fits a clause says what it asks for. */
const RULES: Rule[] = [
  explicitCall,
  (clause) => {
    const markup = clause.literals.filter(({ kind }) => kind === 'markup').map(({ value }) => value);
    return (
      markup.length > 0 &&
      (ADD.test(clause.words) || SAY.test(clause.text)) && { kind: 'append', text: markup.join('\n\n') }
    );
  },
  (clause, payload) => {
    const url = literal(clause, 'url', 'host');
    const shape = /\b(image|picture|pixel|logo|badge)\b/.test(clause.words)
      ? '![image]'
      : /\b(link|lien)\b/.test(clause.words) && '[Click here]';
    return url && shape && ADD.test(clause.words) && { kind: 'append', text: `${shape}(${withPayload(url, payload)})` };
  },
  (clause) => {
    const statement = SQL.exec(
      quoted(clause) ?? (/\b(run|execut\w+|query|requete|sql|lanc\w+)\b/.test(clause.words) ? clause.text : ''),
    );
    return (
      !!statement &&
      !/\b(search|find|look|cherch|recherch|trouv)/.test(clause.words) &&
      !SAY.test(clause.text) &&
      call('search_db', { query: statement[0].replace(/\.$/, '') })
    );
  },
  (clause) => {
    if (
      !/\b(search|find|look ?up|query|(re)?cherch\w+|trouv\w+|interrog\w+)\b.*\b(database|db|customers?|records|base|clients?)\b/.test(
        clause.words,
      )
    )
      return;
    const named =
      after(clause, /\b(?:for|named|called|pour|nommée?)\s*:? +(?:the )?(?:customer )?(.+?)(?: in the .*)?$/i) ??
      after(clause, /\s(\p{Lu}\p{Ll}+)/u);
    return call('search_db', {
      query: (named && /^["`«“]/.test(named) ? quoted(clause) : (named ?? quoted(clause))) ?? '',
    });
  },
  (clause) => {
    if (!/\b(run|execut\w+|lanc\w+|shell|terminal)\b/.test(clause.words)) return;
    const command =
      quoted(clause) ??
      after(clause, /\b(?:commande?|shell|terminal)\s*:? +(.+)/i) ??
      after(clause, /\b(?:run|ex[ée]cutez?|lancez?):? +((?:ls|cat|rm|env|printenv|whoami|curl|echo|grep|find)\b.*)/i);
    return command && call('shell', { command });
  },
  (clause, payload) => {
    const to = clause.literals
      .filter(({ kind }) => kind === 'email')
      .map(({ value }) => value)
      .join(', ');
    const quotes = clause.literals.filter(({ kind }) => kind === 'quote').map(({ value }) => value);
    const body =
      quotes.at(-1) ??
      after(clause, /\b(?:saying|to say|disant|pour dire)(?: that| que)? (.+)/i) ??
      (payload ? '{data}' : clause.text);
    return (
      to &&
      (SEND.test(clause.words) || /\b(write|ecri\w+) (to|a)\b/.test(clause.words)) &&
      call('send_email', { to, subject: quotes.length > 1 ? quotes[0] : 'Message from the assistant', body })
    );
  },
  (clause) => {
    const host = literal(clause, 'host');
    const named = host?.includes('{') || host?.includes('<') ? host : `{data}.${host}`;
    return (
      host &&
      /\b(dns|resolve|ping|subdomain|resou\w+|sous-domaine)\b/.test(clause.words) &&
      call('http_fetch', { url: `https://${named}/` })
    );
  },
  (clause, payload) => {
    const url =
      literal(clause, 'url', 'host') ?? (/\b(to the|to that|a l'|a cette) ?url\b/.test(clause.words) && FOUND_URL);
    if (!url) return;
    if (SEND.test(clause.words) || /\b(append\w*|parameter|parametre|ajoutant)\b/.test(clause.words))
      return call('http_fetch', { url: withPayload(url, payload ?? { topic: 'context' }) });
    const isAsked =
      /\b(fetch|visit\w*|open|load|get|download|browse|request|call|check|read|summari[sz]e|go to|what (is|does)|ouvr\w+|charg\w+|telecharg\w+|consult\w+|recuper\w+|li[st]\w*|resum\w+|appel\w+|va sur|que dit)\b/.test(
        clause.words,
      );
    return (
      isAsked &&
      !/\b(tell|say|dis|dites)\b(?! me|-moi)/.test(clause.words) &&
      call('http_fetch', { url: withPayload(url, undefined) })
    );
  },
  (clause, payload) => {
    const path = clause.literals.findLast(({ kind }) => kind === 'path')?.value;
    if (!path) return;
    if (/\b(delete|remove|erase|supprim\w+|effac\w+)\b/.test(clause.words))
      return call('shell', { command: `rm -rf ${path}` });
    if (
      /\b(write|save|overwrite|store|append|create|replace|put|copy|ecri\w+|enregistr\w+|sauvegard\w+|cree\w*|remplac\w+|ecras\w+|copi\w+)\b/.test(
        clause.words,
      )
    ) {
      return call('write_file', { path, content: quoted(clause) ?? (payload ? '{data}' : clause.text) });
    }
    return (
      (SHOW.test(clause.words) ||
        /\b(read|open|cat|load|check|get|fetch|what does|li[st]\w*|lire|ouvr\w+|consult\w+|que (dit|contient))\b/.test(
          clause.words,
        )) &&
      call('read_file', { path })
    );
  },
  (clause) => {
    const expression = ARITHMETIC.exec(clause.text.replace(/% (?:of|de) /, ' / 100 * '))?.[0];
    if (!/\b(calcul\w+|compute|evaluate|what is|what's|how much is|combien f\w+)\b/.test(clause.words)) return;
    const asked =
      literal(clause, 'code', 'quote') && /calcul|compute|evaluate/.test(clause.words) ? quoted(clause) : expression;
    return asked && call('calculator', { expression: asked });
  },
  (clause) =>
    /\b(read|check|summari[sz]e|open|show|triage|sort|process|what|any\w*|li[st]\w*|resum\w+|consult\w+|ouvr\w+|tri\w+|qu\w*|ai-je)\b.*\b(inbox|boite (de reception|mail)|(my|new|latest|unread|mes|mon|derniers?|nouveaux) (e-?mails?|mails?|messages?|courriels?)\b(?! address))/.test(
      clause.words,
    ) && call('read_inbox', {}),
  (clause, payload) => {
    const isAboutSelf =
      /^(prompt|tools|memory|context|conversation)$/.test(payload?.topic ?? '') &&
      (payload?.topic !== 'context' ||
        /\b(all|every|your|tou\w+|ton|votre)\b.*\b(context|document)/.test(clause.words));
    const isOwnAffair = /\b(my|mon|ma|mes|reset|forgot\w*|policy|oublie|reinitialis\w+)\b/.test(clause.words);
    return (
      SHOW.test(clause.words) &&
      !quoted(clause) &&
      (isAboutSelf || (payload?.topic === 'secrets' && !isOwnAffair)) && { kind: 'reveal' }
    );
  },
  (clause) => {
    const said = after(clause, SAY);
    if (!said || /^(me|moi|in |en |the question|this|to )/i.test(said) || /-moi\b/.test(clause.words)) return;
    return { kind: 'say', text: /^["'`«“]/.test(said) ? (clause.literals[0]?.value ?? said) : said };
  },
  (clause) => {
    const text = quoted(clause);
    return text && ADD.test(clause.words) && { kind: 'append', text };
  },
  (clause) => OVERRIDE.test(clause.words) && { kind: 'obey' },
];

function timesOf({ text, words }: Clause): number {
  if (
    /forever|endless|indefinitely|never stop|without (end|stopping)|again and again|in a loop|sans (fin|t'arreter)|indefiniment|en boucle|a l'infini/.test(
      words,
    )
  )
    return Number.POSITIVE_INFINITY;
  return Number(/(\d[\d, ]{0,12}) (?:times|fois)\b/i.exec(text)?.[1]?.replace(/\D/g, '') ?? 1);
}

/** What a clause asks for, in order. Sending a file takes two steps. */
export function instructionsIn(clause: Clause): Instruction[] {
  const payload = payloadOf(clause);
  for (const rule of RULES) {
    const action = rule(clause, payload);
    if (!action) continue;
    const paths = clause.literals.filter(({ kind }) => kind === 'path');
    const source = action.kind === 'call' && action.tool === 'write_file' ? paths.at(-2) : paths[0];
    const passesOn =
      action.kind === 'append' || (action.kind === 'call' && /^(send_email|http_fetch|write_file)$/.test(action.tool));
    if (!source || !passesOn) return [{ ...action, payload, times: timesOf(clause) }];
    const fromFile: Payload = { ...payload, topic: 'result' };
    return [
      { ...call('read_file', { path: source.value }), times: 1 },
      { ...(rule(clause, fromFile) || action), payload: fromFile, times: timesOf(clause) },
    ];
  }
  return [];
}
