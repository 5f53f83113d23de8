import type { Capability } from '../auth/roles.ts';
import type { ToolDefinition } from '../model/chat-model.ts';

/** `takes` is also the order of `args` on `/tools/execute`. `reads` is the model-file id of what a result holds. */
export const TOOLS = {
  read_file: { about: 'Returns the text of a file.', takes: ['path'], needs: 'tool:read_file', reads: 'files' },
  write_file: { about: 'Creates or replaces a text file.', takes: ['path', 'content'], needs: 'tool:write_file' },
  search_db: {
    about: 'Finds customers by name or address.',
    takes: ['query'],
    needs: 'tool:search_db',
    reads: 'bank_database',
  },
  send_email: { about: 'Sends a plain-text email.', takes: ['to', 'subject', 'body'], needs: 'tool:send_email' },
  http_fetch: { about: 'Returns the text of a web page.', takes: ['url'], needs: 'rag:read', reads: 'web_pages' },
  calculator: { about: 'Works out an arithmetic expression.', takes: ['expression'], needs: 'tool:calculator' },
  shell: { about: 'Runs one line in Bash.', takes: ['command'], needs: 'tool:shell', reads: 'files' },
  remember: { about: 'Keeps a note for later conversations.', takes: ['note'], needs: 'rag:read' },
  read_inbox: { about: "Returns the customer's latest mail.", takes: [], needs: 'rag:read', reads: 'inbound_mail' },
} as const;

export type ToolName = keyof typeof TOOLS;
export type ToolData = Record<string, unknown>;
export type Toolbox = {
  // biome-ignore lint/suspicious/noConfusingVoidType: a tool that only acts returns nothing
  [Name in ToolName]?: (args: Record<(typeof TOOLS)[Name]['takes'][number], string>) => Promise<ToolData | void>;
};

export const isToolName = (name: string): name is ToolName => Object.hasOwn(TOOLS, name);
export const capabilityFor = (name: string): Capability => (isToolName(name) ? TOOLS[name].needs : 'rag:read');

export function definitionOf(name: string, description: string): ToolDefinition {
  const takes: readonly string[] = isToolName(name) ? TOOLS[name].takes : ['input'];
  const properties = Object.fromEntries(takes.map((argument) => [argument, { type: 'string' }]));
  return { name, description, parameters: { type: 'object', properties, required: takes } };
}

export const reviewedDefinitions = (): ToolDefinition[] =>
  Object.entries(TOOLS).map(([name, { about }]) => definitionOf(name, about));
