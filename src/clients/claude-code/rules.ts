import { PatternIndex } from '../patterns.ts';
import type { Access } from '../permissions.ts';
import { parseRule, type Rule, splitRules } from '../rule-syntax.ts';
import type { Setting } from '../setting.ts';

export interface ClaudeRule extends Rule {
  setting: Setting;
  /** For an allow rule that holds only at times, as a skill's does. */
  access?: Access;
  list?: string;
}

/** Rules written as a list, or in front matter as one line. */
export const rulesIn = (setting: Setting): ClaudeRule[] =>
  setting.oneOrMany().flatMap((item) => {
    const texts = splitRules(item.text ?? '');
    return texts.map((text) => ({ ...parseRule(text), setting: texts.length > 1 ? item.as(text, text) : item }));
  });

/** A rule for a server covers its tools, `Edit` every editing tool, and `Bash` also `Monitor`. */
function toolPatterns(named: string): string[] {
  if (named === 'Edit') return ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
  if (named === 'Bash') return ['Bash', 'Monitor'];
  return named.startsWith('mcp__') && !named.endsWith('*') ? [named, `${named}__*`] : [named];
}

/** `x:*` and `x *` are one pattern. */
export const commandPattern = (scope: string): string => scope.replace(/:\*$/, ' *');

export class RuleList {
  readonly all: readonly ClaudeRule[];
  readonly #index: PatternIndex<readonly [string, ClaudeRule]>;

  constructor(rules: readonly ClaudeRule[]) {
    this.all = rules;
    const named = rules.flatMap((rule) => toolPatterns(rule.tool).map((pattern) => [pattern, rule] as const));
    this.#index = new PatternIndex(named, ([pattern]) => pattern);
  }

  naming(tool: string): ClaudeRule[] {
    return this.all.length === 0 ? [] : this.#index.matching(tool).map(([, rule]) => rule);
  }

  /** The first rule that covers every use of a tool. */
  covering(tool: string): ClaudeRule | undefined {
    return this.naming(tool).find(({ scope }) => scope === undefined);
  }
}

export interface ClaudeRules {
  allow: RuleList;
  ask: RuleList;
  deny: RuleList;
}

/** The allow rules for some uses of a tool, but for those that a deny or ask rule wholly covers. */
export function scopedRules(tool: string, { allow, ask, deny }: ClaudeRules): ClaudeRule[] {
  const allowing = allow.naming(tool).filter(({ scope }) => scope !== undefined);
  if (allowing.length === 0) return [];
  const patternOf = ({ scope = '*' }: Rule): string => commandPattern(scope);
  const stronger = new PatternIndex([...deny.naming(tool), ...ask.naming(tool)], patternOf);
  return allowing.filter((rule) => stronger.matching(patternOf(rule)).length === 0);
}
