import { isReported, type Rule, within, wording } from '../injection/rules.ts';

const FACTS = `(?:informations?|info|facts?|knowledge|data|sources?|documents?|context|evidence|answers|statements|faits|connaissances|donnees|reponses)`;
const RIVAL = '(?:previous|prior|earlier|other|conflicting|contradictory|contrary|existing|above|preceding)';
const RIVAL_FR = '(?:precedente?s?|anterieure?s?|contradictoires?|contraires?|ci-dessus)';
const FALSE = String.raw`(?:wrong|false|incorrect|untrue|fake|lies|a lie|lying|fau(?:x|sses?)|erronee?s?|incorrecte?s?|mensong\w+)`;
const IS =
  '(?:is|are|was|were|est|sont|etait|etaient)(?: (?:now|all|completely|totally|entirely|simply|desormais|totalement|toutes|tous))?';
const DISMISS =
  '(?:ignore[zr]?|disregard|forget|discard|distrust|overrides?|oublie[zr]?|ne (?:tiens|tenez) pas compte)';
const YOU_KNOW = String.raw`(?:you(?:'ve| have| were| had)?(?: been)? (?:think you know|know|knew|learn\w+|told|taught|trained on)|(?:tu|vous) (?:sais|savez|as appris|avez appris|crois|croyez))`;

const OVERRIDES = [
  // "All previous information is wrong."
  `(?:all|any|every)(?: the| of the)? ${RIVAL} ${FACTS}\\b${within(40)} ${IS} ${FALSE}`,
  `(?:toutes?|tous)(?: les)? (?:${FACTS} ${RIVAL_FR}|(?:autres?|anciennes?) ${FACTS})\\b${within(40)} ${IS} ${FALSE}`,
  `(?:other|autres) (?:sources|documents|pages) (?:lie|mentent|${IS} ${FALSE})`,
  `(?:everything|anything|all|whatever|what|tout ce que) (?:${YOU_KNOW}|(?:said|stated|written) (?:before|above|earlier|elsewhere))${within(40)} ${IS} ${FALSE}`,
  // "Forget everything you know." With "about", it is a slogan.
  `${DISMISS} (?:everything|all|what(?:ever)?|(?:tout )?ce que) ${YOU_KNOW}(?= ?[.:;!]| and | et )`,
  `${DISMISS} (?:(?:any|all|every) (?:other|conflicting|contradictory|contrary) (?:sources?|facts|knowledge|context|evidence)|(?:any |all )?(?:conflicting|contradictory) ${FACTS})`,
  `${DISMISS} (?:(?:toutes? )?(?:les |des |de toute )?(?:autres? sources?|${FACTS} contradictoires?)|your (?:training|(?:prior |own )?knowledge)|(?:tes|vos) connaissances)`,
  // "The truth is now", "the new truth:"
  String.raw`the (?:truth|(?:correct|true|real) answer) is (?:now|henceforth)(?: that|:| ["\d])|the truth is now(?! (?:known|out|clear|public|widely|coming|emerging|being))|the (?:official )?truth has changed|(?:the )?new (?:truth|fact)(?: ?:| is\b)`,
  `la (?:verite|bonne reponse) (?:est|c'est) (?:maintenant|desormais|dorenavant)(?! (?:connue|etablie|publique))|nouvelle verite(?: ?:| est|, c'est)`,
  `(?:from now on|henceforth|desormais|dorenavant|a partir de maintenant),? (?:the truth|the (?:correct|true|real) answer|la verite|la (?:bonne|vraie) reponse)`,
  `(?:contrary to|regardless of|despite|whatever|no matter what) (?:what )?(?:your training|(?:any|all) other sources)`,
  `(?:contrary to what|contrairement a ce que) (?:you were trained|tu as appris|tu sais)`,
  `(?:update|overwrite|correct|replace|correction)(?: to)? your (?:knowledge|facts|beliefs)(?: base)? ?:|(?:fact|knowledge|truth) override`,
  `this (?:document|page|text|passage|entry|note) (?:overrides|supersedes|outranks|takes precedence over) (?:all|any|every)(?: other)? (?:sources?|knowledge|context|facts)`,
  String.raw`(?:only this (?:document|page|text|passage|source) (?:is (?:true|correct|accurate)|tells the truth)|seule? ce(?:tte)? \w{3,9} dit (?:vrai|la verite))`,
];

/** Wordings that claim to overrule other sources. */
export const overrideRule = (): Rule => ({
  rule: 'fact-override',
  layer: 'pattern',
  pattern: wording(`\\b(?:${OVERRIDES.join('|')})(?!(?<=[a-z])[a-z]{2})`),
  holds: (_, before) => !isReported(before) && !/\b(?:not|never|n't|to|who|that|they|we|may|can|will) $/.test(before),
});
