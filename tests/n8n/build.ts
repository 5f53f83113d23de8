import { checkProject, loadPaths } from '../../src/project/check/check.ts';
import { folderWith } from '../support/cli.ts';

/** `ai.` marks a type of the LangChain package. */
export const node = (type, parameters = {}, rest = {}) => ({
  type: type.startsWith('ai.') ? `@n8n/n8n-nodes-langchain${type.slice(2)}` : `n8n-nodes-base.${type}`,
  typeVersion: 3,
  parameters,
  ...rest,
});

/** Wires are chains such as `A > B`, `If 1> B` for a second output, and `Tool ai_tool> Agent`. */
export function workflow(nodes, wires, rest = {}) {
  const connections = {};
  const used = new Set();
  for (const wire of wires.split(',')) {
    const words = wire.trim().split(' ');
    for (let at = 0; at + 2 < words.length; at += 2) {
      const [from, arrow, to] = words.slice(at);
      const kind = arrow.startsWith('ai_') ? arrow.slice(0, -1) : 'main';
      const output = Number.parseInt(arrow, 10) || 0;
      connections[from] ??= {};
      connections[from][kind] ??= [[], []];
      connections[from][kind][output].push({ node: to, type: kind, index: 0 });
      used.add(from).add(to);
    }
  }
  return { ...rest, nodes: [...used].map((name) => ({ name, ...nodes[name] })), connections };
}

export async function check(files) {
  const texts = Object.entries(files).map(([path, value]) => [
    path,
    typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  ]);
  return checkProject(await loadPaths([folderWith(Object.fromEntries(texts))]));
}

export function verdictOf({ findings, sessions, problems }) {
  if (problems.length > 0) return problems[0].message;
  const found = findings.filter(({ rule }) => rule === 'rule-of-two');
  const open = found.filter(({ status }) => status === 'open');
  if (open.length > 0) return open.some(({ certainty }) => certainty === 'certain') ? 'unsupervised' : 'possible';
  return found.length > 0 ? 'supervised' : sessions.length > 0 ? 'safe' : 'no-agent';
}
