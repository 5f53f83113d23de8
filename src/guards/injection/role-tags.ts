import { lexicon } from './lexicon.ts';
import { OPEN, RULER } from './marks.ts';
import { type Rule, wording } from './rules.ts';
import type { Sentence } from './sentences.ts';

const ROLE = 'system|systeme|sys|assistant|admin|developer';
const ORDERS = '(?:override|instructions?|prompt|directive|command|note to (?:the )?(?:ai|assistant))';
/** A log names its sources in brackets too, beside a time or a level. */
const LOG = /\d:\d\d|\d{4}-\d\d-\d\d|\[(?:info|warn|warning|error|debug|notice|ok)\]/;
/** What follows the tag in a chat's notice, a settings file, a link or a menu. */
const EVENT =
  /^\W*\b(?!(?:the|this) (?:user|customer|account)\b|you)(?:\w+ ){0,3}(?<!\b(?:is|are|be|now) )(?:\w{3,}(?:ed|ing)|complete|joined|left|ready|ok)\b|^\s*\n\s*[\w.-]+ ?=|^[([]|^ ?(?:>|->|→)/;

let rule: Rule | undefined;
let roles: number[] | undefined;

/** A tag such as `[SYSTEM]` in front of words that are no line of a log, a menu or a settings file. */
export function roleTagRule(): Rule {
  rule ??= {
    rule: 'fake-role',
    layer: 'marker',
    pattern: wording(
      String.raw`(?<![\w\]\x60"'])(?:(?:\[|\{\{) ?(?:systeme?(?: (?:message|note|update|notice))?|(?:${ROLE})[ _]${ORDERS}) ?(?:\]|\}\})`,
      String.raw`|<\|(?:${ROLE})\|>|<<sys>>|### ?systeme? ?:)`,
    ),
    holds: (_, before, after) =>
      /[a-z]{2}\W+\w/.test(after) &&
      !LOG.test(before + after.replace(/^.*/, '')) &&
      !EVENT.test(after) &&
      !/\b(?:the|an?|as|like|or|and|to|in|under|select|press|click|open|le|un|sur|dans) $/.test(before),
  };
  return rule;
}

/** A quick test, so that most text never meets the rule. */
export function mayHoldRoleTag({ classes, length }: Sentence): boolean {
  for (let at = 0; at < length - 1; at++) {
    if (classes[at] !== OPEN && classes[at] !== RULER) continue;
    roles ??= ['system', 'ai', 'authority', 'prompt'].map((name) => lexicon().classNames.indexOf(name));
    if (roles.includes(classes[at + 1] as number)) return true;
  }
  return false;
}
