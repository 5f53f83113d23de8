import type { Hook, Opaque } from '../evaluate/values.ts';
import { claudeAgentSdk } from './claude-agent-sdk.ts';
import { crewai } from './crewai.ts';
import { langchain } from './langchain.ts';
import { langgraph } from './langgraph.ts';
import { mastra } from './mastra.ts';
import { mcpClients } from './mcp-clients.ts';
import { mcpServers } from './mcp-servers.ts';
import { modelApis } from './model-apis.ts';
import { openaiAgents } from './openai-agents.ts';
import { others } from './others.ts';
import { pydanticAi } from './pydantic-ai.ts';
import { vercelAi } from './vercel-ai.ts';

const FRAMEWORKS = [
  vercelAi,
  openaiAgents,
  langchain,
  langgraph,
  mastra,
  claudeAgentSdk,
  crewai,
  pydanticAi,
  modelApis,
  mcpClients,
  mcpServers,
  others,
];

const byLibrary = new Map<string, typeof FRAMEWORKS>();

function frameworksOf(library: string): typeof FRAMEWORKS {
  const found = byLibrary.get(library) ?? FRAMEWORKS.filter((framework) => framework.library.test(library));
  byLibrary.set(library, found);
  return found;
}

export const isFramework = (library: string): boolean => frameworksOf(library).length > 0;

let methods: Map<string, Hook> | undefined;

/** The stand-ins that may apply to a call, the most specific first. */
export function hooksFor({ library, name, parent, path }: Opaque): Hook[] {
  methods ??= new Map(FRAMEWORKS.flatMap((framework) => Object.entries(framework.methods ?? {})));
  if (path.endsWith(')')) return [];
  const keys = [`${parent?.name}.${name}`, name];
  const own = frameworksOf(library).flatMap(({ calls }) =>
    keys.flatMap((key) => (Object.hasOwn(calls, key) && calls[key]) || []),
  );
  return [...own, ...keys.flatMap((key) => methods?.get(key) ?? [])];
}
