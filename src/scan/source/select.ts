import type { SourceFile } from '../files/source-file.ts';
import { isFramework } from './frameworks/index.ts';
import { languageOf } from './languages.ts';

// With a framework imported, a file must still say one of these to make an agent or a server.
const MAKES_AGENT =
  /[aA]gent|\btools\b|\.tool\b|Tool\(|\bfunctions\b|StateGraph|MessageGraph|\bCrew\b|Team\(|\bquery\b|ClaudeSDKClient|M[cC][pP]|\bServer\b|\bMastra\b/;
// Provider clients appear in many files that never hand a model a tool.
const PLAIN_CLIENT = /^(?:openai|anthropic|litellm|groq|ollama|ai$|@ai-sdk|@anthropic-ai\/sdk)/;
const PASSES_ON = /^export (?:\*|\{[^}]*\}) from ['"](?:ai|@openai\/agents)['"]/m;
const GIVES_TOOLS = /\btools\b|\bfunctions\b|Agent\b|mcp_servers|Text\(\w/;
// The client or model may come from another file, so that nothing here names its library.
const CALLS_MODEL =
  /bind_?[tT]ools|(?:completions|responses|messages)\.(?:create|stream|parse|runTools|tool_?[rR]unner)\(/;

function frameworksIn(file: SourceFile, imports: string[]): string[] {
  if (languageOf(file) !== 'python')
    return imports.map((name) => name.replace(/^npm:|(?<=.)@[\d^~].*$/g, '')).filter(isFramework);
  // `google` is far more than its agent kit.
  const packages = imports.filter((name) => !name.startsWith('google') || name.startsWith('google.adk'));
  return packages.map((name) => name.replace(/\..*/, '')).filter(isFramework);
}

export const importsFramework = (file: SourceFile, imports: string[]): boolean =>
  frameworksIn(file, imports).length > 0;

/** Whether a file is worth parsing for its own sake. Others are parsed when an import leads to them or from them. */
export function mayMakeAgents(file: SourceFile, imports: string[]): boolean {
  const { text } = file;
  const frameworks = frameworksIn(file, imports);
  if (frameworks.some((name) => !PLAIN_CLIENT.test(name)) && MAKES_AGENT.test(text)) return true;
  if (frameworks.length > 0 && (GIVES_TOOLS.test(text) || PASSES_ON.test(text))) return true;
  return text.includes('ools') && CALLS_MODEL.test(text);
}
