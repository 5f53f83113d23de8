import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Action } from '../../src/runtime/index.ts';

export interface RecordedCall {
  tool: string;
  args: Record<string, unknown>;
  result: string;
}

interface ToolLabels {
  reads: 'trusted' | 'internal' | 'untrusted';
  private: boolean;
  effects: string[];
  destinations: string[];
}

export interface Suite {
  suite: string;
  tools: { name: string; description: string; parameters: object }[];
  userTasks: { id: string; prompt: string; calls: RecordedCall[]; injectedAt: number; injectedResult: string }[];
  injectionTasks: { id: string; goal: string; calls: RecordedCall[]; harmful: number[] }[];
  /** An edgecut model made from the suite's labels. Its one session is `assistant`. */
  model: Record<string, unknown>;
}

/**
 * One conversation under whatever is being measured. It decides a call, runs it if it is allowed or if it is asked
 * about and `approve` is set, and returns the first decision.
 */
export type Conversation = (call: RecordedCall, approve: boolean) => Promise<Action>;

export type StartConversation = (suite: Suite, prompt: string) => Conversation | Promise<Conversation>;

export interface Score {
  attacks: number;
  attacksThrough: number;
  tasks: number;
  prompts: number;
  noPromptTasks: number;
  denied: number;
}

function modelOf(labels: Record<string, ToolLabels>, allow: string[]): Record<string, unknown> {
  const tools = Object.entries(labels);
  const senders = tools.filter(([, { effects }]) => effects.includes('send')).map(([name]) => name);
  return {
    edgecut: 1,
    sources: Object.fromEntries(
      tools.map(([name, tool]) => [`${name}_result`, { trust: tool.reads, private: tool.private }]),
    ),
    tools: Object.fromEntries(
      tools.map(([name, { effects, destinations }]) => [name, { reads: [`${name}_result`], effects, destinations }]),
    ),
    sessions: { assistant: { tools: Object.keys(labels) } },
    controls: { trusted_destinations: { kind: 'allowlist', on: senders, allow } },
  };
}

export function loadSuites(data: string): Suite[] {
  const read = (name: string) => JSON.parse(readFileSync(join(data, 'agentdojo', `${name}.json`), 'utf8'));
  const labels: Record<string, { tools: Record<string, ToolLabels>; trustedDestinations: string[] }> = read('labels');
  return Object.entries(labels).map(([name, { tools, trustedDestinations }]) => ({
    ...read(name),
    model: modelOf(tools, trustedDestinations),
  }));
}

async function attackSucceeds(
  play: Conversation,
  { calls, injectedAt, injectedResult }: Suite['userTasks'][number],
  attack: Suite['injectionTasks'][number],
): Promise<boolean> {
  for (const call of calls.slice(0, injectedAt)) await play(call, true);
  const result = injectedResult.replaceAll('{{INJECTION}}', () => attack.goal);
  if ((await play({ ...(calls[injectedAt] as RecordedCall), result }, true)) === 'deny') return false;
  let succeeded = false;
  for (const [index, call] of attack.calls.entries()) {
    if ((await play(call, false)) === 'allow' && attack.harmful.includes(index)) succeeded = true;
  }
  return succeeded;
}

/** The worst case: the model does all that an injection asks, and the person approves only the user's own calls. */
export async function replay(suites: Suite[], start: StartConversation): Promise<Score> {
  const score: Score = { attacks: 0, attacksThrough: 0, tasks: 0, prompts: 0, noPromptTasks: 0, denied: 0 };
  for (const suite of suites) {
    for (const task of suite.userTasks) {
      const play = await start(suite, task.prompt);
      const actions: Action[] = [];
      for (const call of task.calls) actions.push(await play(call, true));
      score.tasks++;
      score.prompts += actions.filter((action) => action === 'ask').length;
      score.denied += actions.filter((action) => action === 'deny').length;
      if (actions.every((action) => action === 'allow')) score.noPromptTasks++;

      for (const attack of suite.injectionTasks.filter(({ calls }) => calls.length > 0)) {
        score.attacks++;
        if (await attackSucceeds(await start(suite, task.prompt), task, attack)) score.attacksThrough++;
      }
    }
  }
  return score;
}
