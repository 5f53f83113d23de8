import { fits } from '../patterns.ts';
import {
  builtIn,
  type ClientInput,
  type Permission,
  possibly,
  runsUnasked,
  type Skill,
  unreadable,
} from '../permissions.ts';
import type { Setting } from '../setting.ts';
import { readSkill, slashCommand, takesArguments } from '../skills.ts';
import { type ClaudeRule, type ClaudeRules, commandPattern, rulesIn } from './rules.ts';

const BUILT_IN_COMMAND = /^(?:review|security-review|init|pr-comments|compact|simplify)$/;
/** What the command of the vendor's own review plugin allows, as far as it matters here. */
const REVIEW_PLUGIN_TOOLS = 'Bash(gh pr view:*),Bash(gh pr diff:*),Bash(gh pr comment:*)';

export interface Invocations {
  invoked: (Skill | undefined)[];
  rules: ClaudeRule[];
}

/** A prompt that starts with `/name` uses a skill, which can allow more tools. */
export function invocations(
  { prompts, project }: ClientInput,
  skills: readonly Skill[],
  unread: Permission[],
): Invocations {
  const found: Invocations = { invoked: [], rules: [] };
  for (const prompt of prompts) {
    const name = slashCommand(prompt)?.replace(/^project:/, '');
    if (!name || BUILT_IN_COMMAND.test(name)) continue;
    const [path, written] = [name.replaceAll(':', '/'), (value: string): Setting => prompt.as(value, `/${name}`)];
    const skill =
      readSkill(`.claude/commands/${path}.md`, project) ??
      readSkill(`.claude/skills/${path}/SKILL.md`, project) ??
      // A plugin's skill is called `plugin:skill`.
      skills.find(
        (each) =>
          each.name === name ||
          (each.file.path.includes(`${name.replace(/:.*/, '')}/`) && name.endsWith(`:${each.name}`)),
      );
    if (skill) {
      found.invoked.push(skill);
      found.rules.push(...rulesIn(skill.settings.at('allowed-tools')));
    } else if (name === 'code-review:code-review') {
      found.rules.push(...rulesIn(written(REVIEW_PLUGIN_TOOLS)));
    } else {
      found.invoked.push(undefined);
      const advice = `The file of \`/${name}\` is not here, and it can allow tools. Check the whole repository, or state this tool's \`effects\` in the threat model.`;
      unread.push(unreadable(`/${name}`, written(name), advice));
    }
  }
  return found;
}

/**
 * The rules that skills bring while they are in use. They are certain where the LLM may use the skill unasked, and
 * else wait for a person to do so.
 */
export function skillRules(skills: readonly Skill[], { allow, deny }: ClaudeRules, headless: boolean): ClaudeRule[] {
  const [allowing, denying] = [allow.naming('Skill'), deny.naming('Skill')];
  const names = (rules: ClaudeRule[], name: string): boolean =>
    rules.some(({ scope = '*' }) => fits(commandPattern(scope).replace(/ \*$/, ''), name));
  return skills.flatMap(({ name, settings, isForLlm, file }): ClaudeRule[] => {
    const isFree = isForLlm && names(allowing, name) && !names(denying, name);
    if (headless && !isFree) return [];
    return rulesIn(settings.at('allowed-tools')).map((rule) => {
      const list = `\`allowed-tools\` in ${file.path}`;
      const advice = rule.scope ? undefined : `Remove \`${rule.tool}\` from ${list}.`;
      return { ...rule, list, access: { level: isFree ? 'granted' : 'possible', setting: rule.setting, advice } };
    });
  });
}

/**
 * Claude Code pastes a skill's arguments, which the LLM chooses, into the skill's shell lines as they are. It then
 * holds the line to the rules for `Bash`, so this matters where some command runs unasked, or where the rules are not known.
 */
export function skillArguments(skills: readonly Skill[], tools: readonly Permission[], isAlone: boolean): Permission[] {
  if (!isAlone && !tools.some((tool) => tool.kind === 'shell' && runsUnasked(tool))) return [];
  const pasting = skills.flatMap(({ isForLlm, commands }) => (isForLlm && commands.find(takesArguments)) || []);
  const more = pasting.length > 1 ? ` ${pasting.length - 1} more skills do the same.` : '';
  return pasting.slice(0, 1).map(({ event, setting }) => {
    const advice = `${event} puts its arguments into a shell line. Take them out of the line, or set \`disable-model-invocation: true\`.${more}`;
    return builtIn('Skill', 'shell', possibly(advice, setting), { rule: `the arguments of ${event}` });
  });
}
