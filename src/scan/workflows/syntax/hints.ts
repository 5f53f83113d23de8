import { namesLlmEndpoint } from '../../../knowledge/hosts/llm.ts';
import type { Packs } from '../../../knowledge/packs/section.ts';

const LLM_KEY =
  /(?:key|token)(?<=(?:openai|anthropic|claude|gemini|google_(?:ai|generative|api)|mistral|groq|deepseek|openrouter|cohere|xai|together|perplexity|llm|(?<![a-z])ai|copilot|cursor|dashscope|moonshot)[\w.-]{0,30}(?:key|token))/i;
const SDK_CALL =
  /\.(?:chat\.completions|messages|responses|ChatCompletion)\.(?:create|parse|stream)\b|\bgenerate_?[cC]ontent\(|\blitellm\.\w*completion|from litellm import|\bgenerate(?:Text|Object)\(|\bChat(?:OpenAI|Anthropic)\(|(?:from|import) ["']?(?:@anthropic-ai\/)?claude[_-](?:agent|code)[_-]sdk|\bollama\.(?:chat|generate)|\.(?:invoke_model|converse)\(|ChatCompletionsClient|from (?:pydantic_ai|agents|smolagents|crewai|openhands\.sdk) import/;

export const AGENT_NAME =
  /claude|gemini|codex|copilot|gpt|openai|anthropic|(?<![a-z])(?:ai|llm|aider|cline|goose|amp|droid|devin|jules|junie|kiro|qwen|oz)(?![a-z])|opencode|openhands|pr-agent|coderabbit|ollama|deepseek|mistral|cursor|auggie|augment|kilo/i;

export const isLlmKey = (name: string): boolean => LLM_KEY.test(name);

/** By its address, or by the shape of its body where the address is a setting. */
export const callsLlmApi = (url: string, body: string, packs: Packs): boolean =>
  namesLlmEndpoint(url, packs) || (/\bmodel\\?["']?\s*:/.test(body) && /\bmessages\\?["']?\s*:/.test(body));

export const mentionsLlmApi = (source: string, packs: Packs): boolean =>
  namesLlmEndpoint(source, packs) || (SDK_CALL.test(source) && !/twilio/i.test(source));

export const namesAgent = (action: string): boolean =>
  AGENT_NAME.test(action) || /(?<!ssh-|gpg-|[a-z])agents?(?![a-z])/.test(action);
