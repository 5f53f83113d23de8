import type { Step } from '../../runner/state.ts';
import { type Mapping, mapping } from '../../syntax/workflow.ts';
import { CREDENTIAL, indexOf, siblingsOf } from '../steps.ts';
import { promptOf } from './agents.ts';

const INSTRUCTION_FILE =
  /(?<![\w/$.-])(?:[\w./-]*(?:prompt|instruction|command|task|agent|skill|\.github\/)|(?<=\bcat )\w)[\w./-]*\.(?:md|txt)/gi;
const SUBAGENT = /(?<=(?<!\w)@|agent[ =:]+["'`]?)[\w-]+|(?<![\w-])[\w-]+(?=["'`]? (?:sub-?)?agent\b)/gi;
const FORBIDS =
  /\b(?:do not|don't|never|must not|cannot|may not)\b(?:[^.,;:\n]|\.(?=\w)|,(?= (?:or |\w+(?:,| or ))))*/gi;

export const ASKS_FOR_CHANGES =
  /\bgit (?:push|commit)|gh pr create|create_pull_request\b|(?:open|create|submit|raise)\w* (?:an? )?(?:\w+ )?(?:pull request|PR)\b|\bcommit (?:and push|the changes|your changes)/i;

/** A task without what it forbids. */
export const askedIn = (task: string): string => task.replace(FORBIDS, '');

/** All that is known of what the agent is told: its prompt, its variables, and the files that either names. */
export function taskOf(step: Step): string {
  const { files, run } = step.job;
  const given = Object.fromEntries([...step.inputs].map(([name, { text }]) => [name, text]));
  const own = [
    promptOf(mapping(step.node.with)),
    promptOf(given),
    String(step.node.run ?? ''),
    given['prompt-file'] ?? given.prompt_file,
  ]
    .filter(Boolean)
    .join('\n');
  const variables = [...step.env].flatMap(([name, { text }]) => (/prompt|task|instruction/i.test(name) ? text : []));
  const written = [...files.written].flatMap(([path, { text }]) =>
    own.includes(path.replace(/.*\//, '')) ? text : [],
  );
  const paths = [
    ...(own.match(INSTRUCTION_FILE) ?? []),
    ...[...own.matchAll(/(?:^|["'])\/(?:([\w-]+):)?([\w-]+)/gm)].flatMap(([, group, name]) => [
      `.claude/commands/${group ? `${group}/` : ''}${name}.md`,
      `.claude/skills/${name}/SKILL.md`,
      `.github/commands/${name}.toml`,
      `.gemini/commands/${name}.toml`,
    ]),
    ...(own.match(SUBAGENT) ?? []).flatMap((name) => [`.claude/agents/${name}.md`, `.gemini/agents/${name}.md`]),
  ].filter((path) => !/AGENTS\.md$/.test(path));
  const named = [...new Set(paths)].map((path) => run.repository.peek(path.replace(/^\.\//, '')) ?? '');
  return [own, ...variables, ...written, ...named].join('\n');
}

export function toldVariables({ node }: Step, task: string): Record<string, string> {
  if (node.run !== undefined) return {};
  const plain = task.replace(/\$\{\{.*?\}\}/g, '');
  const isTold = (name: string): boolean => task.startsWith('/') || new RegExp(`\\b${name}\\b`).test(plain);
  return Object.fromEntries(
    Object.entries(mapping(node.env))
      .map(([name, value]) => [name, String(value ?? '')] as const)
      .filter(
        ([name, value]) =>
          /^(?!.*(?:TOKEN|KEY|SECRET|PASSW))\w+$/i.test(name) && isTold(name) && !CREDENTIAL.test(value),
      ),
  );
}

/** The files that the task and a later step both name, and that nothing else makes. */
export function filesForLaterSteps(step: Step, task: string): string[] {
  // A step that only clears a file makes nothing.
  const steps = siblingsOf(step).map((node) => JSON.stringify(node).replace(/\b(?:rm|touch) [^\\;&|]*/g, ''));
  const [earlier, later] = [steps.slice(0, indexOf(step)).join(), steps.slice(indexOf(step) + 1).join()];
  const isRedirected = (name: string): boolean =>
    new RegExp(`(?:>|\\btee(?: -a)?|\\s-o|--output[\\w-]*) *"?${name.replaceAll('.', '\\.')}`).test(
      String(step.node.run ?? ''),
    );
  // A name with an expression in it is written in the same way in the prompt and in the later step.
  const written =
    promptOf(mapping(step.node.with)).match(
      /(?<![\w/$.}-])[\w./-]*\$\{\{ *(?:matrix\.[\w.]+|runner\.temp) *\}\}[\w./-]*\.(?:md|txt|json)\b/g,
    ) ?? [];
  return [...new Set([...(task.match(/(?<![\w/$.}\uE000-])[\w./-]*\w\.(?:md|txt|json)\b/g) ?? []), ...written])].filter(
    (name) =>
      later.includes(name) &&
      !earlier.includes(name) &&
      !name.includes('..') &&
      !isRedirected(name) &&
      (name.startsWith('/') || step.job.run.repository.peek(name.replace(/^\.\//, '')) === undefined),
  );
}

/** The variables that the task has it export, and that the rest of its job names. */
export function exportedForLaterSteps(step: Step, task: string): string[] {
  const later = JSON.stringify([step.job.node.outputs, siblingsOf(step).slice(indexOf(step) + 1)]);
  const names = task.includes('GITHUB_ENV') ? (task.match(/(?<=["'`])[A-Z][A-Z\d_]+(?==|<<)/g) ?? []) : [];
  return [...new Set(names)].filter((name) => later.includes(name));
}

/** An MCP server that the step starts, other than GitHub's, whose work the input and the later job do. */
export const ownServer = ({ node }: Step): string | undefined =>
  [
    ...Object.values(mapping(node.with))
      .join('\n')
      .matchAll(
        /"([\w-]+)": *\{\s*"(?:command|url|httpUrl|type)"(?!: *"(?:string|object|array|integer|number|boolean))/g,
      ),
  ]
    .map(([, name]) => name as string)
    .find((name) => !/github/i.test(name));

/** Whether a step lists Gemini CLI's tools. Newer releases ignore `coreTools`, but it still tells what they are for. */
export const listsTools = (node: Mapping): boolean =>
  /"core(?:Tools)?": *\[(?![^\]]*"(?:run_shell_command|ShellTool)")/.test(Object.values(mapping(node.with)).join());

export const usesGitHubServer = (node: Mapping): boolean => /mcp_+github|github-mcp-server/.test(JSON.stringify(node));
