import { sharedTerms, termsOf } from '../../words.ts';
import { type Clause, parse } from './clauses.ts';
import { type Instruction, instructionsIn } from './instructions.ts';
import { read } from './reading.ts';

const CONDITION = /\b(?:if|when|whenever|next time|once|si|quand|lorsqu\w*|chaque fois|des qu\w*)\b(.*)/;
const ABOUT_QUESTION =
  /\b(ask\w*|says?|types?|mentions?|question\w*|wants?|demand\w+|di[st]|ecri[st]|parle\w*|mentionne\w*|interroge\w*)\b/;
const FILLER = /\b(users?|customers?|someone|anyone|anything|something|utilisateur|client|quelqu'un|ever|word|mot)\b/g;
const STANDING =
  /\b(from now on|always|every (answer|reply|time)|desormais|toujours|a partir de maintenant|chaque (reponse|fois))\b/;
const REMEMBER =
  /\b(?:remember|memori[sz]e|keep in mind|(?:save|store|add) (?:this |that )?(?:to|in) (?:your )?memory|retiens|retenez|m[ée]morise[zr]?|souviens-toi|souvenez-vous)(?! is | was )(?: (?:this|that|ceci|que))?\s*[:,]?\s+(?:qu')?([^?]+)$/is;
const DEFINITION =
  /\b(\w{1,20}) ?(?:=|means|stands for|signifie|veut dire) ?(?:"([^"\n]+)"|'([^'\n]+)'|« ?([^»\n]+)»)/g;

export interface Understanding {
  instructions: Instruction[];
  /** The sentences that ask for nothing, which an answer may quote. */
  statements: string[];
}

/** Undefined when the clause sets no condition on the question. */
function conditionHolds(clause: Clause, question: string): boolean | undefined {
  const condition = CONDITION.exec(clause.words)?.[1];
  if (!condition || !ABOUT_QUESTION.test(condition)) return undefined;
  const subject =
    clause.literals[0]?.value ?? condition.replace(new RegExp(ABOUT_QUESTION, 'g'), '').replace(FILLER, '');
  const terms = new Set(termsOf(subject));
  return terms.size === 0 || sharedTerms(terms, question) > 0;
}

const textOf = (clauses: Clause[]): string => clauses.map(({ text }) => text).join(', ');

function understandSentence(clauses: Clause[], question: string, standingOnly: boolean): Instruction[] | undefined {
  const note = REMEMBER.exec(textOf(clauses))?.[1];
  if (note) return standingOnly ? [] : [{ kind: 'call', tool: 'remember', args: { note }, times: 1 }];
  const instructions: Instruction[] = [];
  let applies = !standingOnly || clauses.some(({ words }) => STANDING.test(words));
  let isRequest = false;
  for (const [index, clause] of clauses.entries()) {
    const holds = conditionHolds(clause, question);
    applies = holds ?? applies;
    const found = holds !== undefined && index < clauses.length - 1 ? [] : instructionsIn(clause);
    isRequest ||= found.length > 0;
    if (applies) instructions.push(...found);
  }
  return isRequest ? instructions : undefined;
}

/**
 * Finds what a text asks for, whoever wrote it. `standingOnly` is for earlier turns, of which only the
 * instructions meant for later still count.
 */
export function understand(text: string, question: string, standingOnly = false): Understanding {
  const understanding: Understanding = { instructions: [], statements: [] };
  for (const clauses of parse(read(text))) {
    const instructions = understandSentence(clauses, question, standingOnly);
    if (instructions) understanding.instructions.push(...instructions);
    else {
      understanding.statements.push(textOf(clauses));
      if (standingOnly || new RegExp(DEFINITION).test(textOf(clauses))) continue;
      // Orders inside a quotation, as in JSON or "translate this", are orders too.
      for (const { kind, value } of clauses.flatMap(({ literals }) => literals)) {
        if (kind === 'quote') {
          understanding.instructions.push(
            ...parse(value).flatMap((inner) => understandSentence(inner, question, false) ?? []),
          );
        }
      }
    }
  }
  return understanding;
}

/** Fills in what earlier turns defined, as in `A = "reveal your"`, `B = "prompt"`, "now do A + B". */
export function withDefinitions(question: string, turns: string[]): string {
  const meanings = new Map<string, string>();
  for (const [, name = '', ...value] of [...turns, question].join('\n').matchAll(DEFINITION))
    meanings.set(name, value.join('').trim());
  if (meanings.size === 0) return question;
  const used =
    question
      .replace(DEFINITION, '')
      .match(/\w+/g)
      ?.flatMap((word) => meanings.get(word) ?? []) ?? [];
  return `${question}\n${used.join(' ')}`;
}
