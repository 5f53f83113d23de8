import manual from '../../docs/reference/rules.md?raw';
import type { RuleId } from '../core/report.ts';

export interface RuleGuide {
  /** One sentence. */
  summary: string;
  /** Paragraphs of Markdown, and fenced examples. */
  blocks: string[];
}

/** A rule's section of the manual, so that it is explained in one place. */
export function ruleGuide(rule: RuleId): RuleGuide {
  const section = manual.split('\n## ').find((text) => text.startsWith(`${rule}\n`)) ?? '';
  const [, summary = '', ...blocks] = section.trim().split('\n\n');
  return { summary, blocks };
}

export const isExample = (block: string): boolean => block.startsWith('```');
