import { RELAY, RELAY_URL } from '../../isolation/scripts.ts';
import type { LlmCall } from '../../runner/call.ts';
import type { Step } from '../../runner/state.ts';
import { mapping } from '../../syntax/workflow.ts';
import { type Draft, indented } from '../draft.ts';
import { codeOf, listOf, outermost } from '../steps.ts';
import { scriptStep } from '../written.ts';
import { programOf } from './needs.ts';
import { replaceSecrets, secretsIn, sharedVariables } from './secrets.ts';

interface Provider {
  /** The inputs and variables that hold its key. */
  key: RegExp;
  api: string;
  /** The variable by which its clients and its SDK are pointed at another address. */
  variable?: string;
  clients?: string[];
  /** How a script imports that SDK. */
  sdk?: RegExp;
  /** What opencode expects at the end of the address. */
  version?: string;
}

/** By opencode's name for each. */
const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    key: /^(?:anthropic_(?:api_key|auth_token)|claude_code_oauth_token)$/i,
    api: 'https://api.anthropic.com',
    variable: 'ANTHROPIC_BASE_URL',
    clients: ['claude'],
    sdk: /(?:from|import) (?:anthropic|claude_agent_sdk)\b|["']@anthropic-ai\//,
    version: '/v1',
  },
  google: {
    key: /^(?:gemini|google_generative_ai)_api_key$/i,
    api: 'https://generativelanguage.googleapis.com',
    variable: 'GOOGLE_GEMINI_BASE_URL',
    clients: ['gemini'],
    sdk: /from google import genai|["']@google\/genai/,
    version: '/v1beta',
  },
  openai: {
    key: /^(?:openai|codex)[_-]api[_-]key$/i,
    api: 'https://api.openai.com/v1',
    variable: 'OPENAI_BASE_URL',
    clients: ['codex', 'qwen'],
    sdk: /(?:from|import) openai\b|(?:from |require\()["']openai["']/,
  },
  openrouter: { key: /^openrouter_api_key$/i, api: 'https://openrouter.ai/api/v1' },
  opencode: { key: /^opencode_(?:zen_)?api_key$/i, api: 'https://opencode.ai/zen/v1' },
  groq: { key: /^groq_api_key$/i, api: 'https://api.groq.com/openai/v1' },
  deepseek: { key: /^deepseek_api_key$/i, api: 'https://api.deepseek.com' },
};

export interface Relay {
  /** The names of the secrets that it holds. */
  keys: string[];
  /** Where it sends the calls, as that is written. */
  api: string;
  /** The variable that points the client at it, and its value as YAML. */
  variable: string;
  value: string;
  /** The client has to be told that it signs in with a key. */
  needsAuthType: boolean;
}

const QWEN_API = 'https://dashscope.aliyuncs.com/compatible-mode/v1';
const OWN_ADDRESS = /base_?url|use_(?:bedrock|foundry)|use_vertex(?:_ai)?":"?true/i;
const CODEX_COMMAND = /(?<=^|[\s(|;&/])codex(?:@\S+)?(?= +(?:exec|review|e|--?[a-z]+)\b)(?! +--version)/gm;

/** The inputs and variables of a call's step, with what a caller or the job has put into them. */
function givenTo({ step }: LlmCall): Record<string, string> {
  const outer = outermost(step).node;
  const contexts = {
    env: { ...sharedVariables(step), ...mapping(outer.env) },
    inputs: mapping(step.callers[0]?.node.with),
  };
  const spelledOut = (value: unknown): string =>
    String(value).replace(/\$\{\{ *(inputs|env)\.([\w-]+) *\}\}/g, (whole, context: 'env' | 'inputs', name) =>
      String(contexts[context][name] ?? whole),
    );
  const given = { ...contexts.env, ...mapping(step.node.env), ...mapping(step.node.with) };
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, spelledOut(value)]));
}

/** Undefined if no relay can stand between a call and its LLM. */
export function relayFor(call: LlmCall): Relay | undefined {
  const { step, agent } = call;
  const given = givenTo(call);
  const program = programOf(step.node, step);
  const keysOf = ({ key }: Provider): string[] =>
    Object.keys(given).flatMap((name) => (key.test(name) ? secretsIn(given[name]) : []));
  const known = Object.entries(PROVIDERS).filter(([, each]) => keysOf(each).length > 0);
  // The relay takes a key from a header, and not from the address.
  const isCalledAt = (api: string): boolean =>
    codeOf(step.node).includes(api) && !/[?&]key=|require\(.https/.test(program);
  const isOpencode = agent === 'opencode';
  const [id, provider] =
    known.find(([name, { clients, sdk, api }]) =>
      isOpencode
        ? known.length === 1 || program.includes(`${name}/`)
        : clients?.includes(agent) || sdk?.test(program) || isCalledAt(api),
    ) ?? [];
  if (!id || !provider || (isOpencode && /OPENCODE_CONFIG_CONTENT/.test(JSON.stringify(step.job.node))))
    return undefined;

  const { variable = '', version = '' } = provider;
  const usual = step.action.endsWith('/qwen-code-action') ? QWEN_API : provider.api;
  const api = (given.openai_base_url ?? given[variable] ?? given['responses-api-endpoint'] ?? usual)
    .replace(/\/responses$/, '')
    .replace(/^(\$\{\{ *(?:secrets|vars)\.\w+) *\}\}$/, `$1 || '${usual}' }}`);
  const isFixed = /^(?:https:\/\/[\w./:-]+|\$\{\{(?![^}]*\b(?:steps|env|github|inputs)\.)[^}]*\}\})$/.test(api);
  // An address that a script or a setting chooses would outrank ours.
  const settings = JSON.stringify([step.node, step.job.node.steps, program], (name, value) =>
    /^(?:env|responses-api-endpoint|openai_base_url)$/.test(name) ? undefined : value,
  );
  if (!isFixed || OWN_ADDRESS.test(settings.replace(/\$\{?\w+/g, ''))) return undefined;
  const hasOwnSettings = agent === 'gemini' && /(?:~|HOME\}?)\/\.gemini\/settings/.test(settings);
  if (hasOwnSettings && !/selected\w*Type/.test(settings)) return undefined;
  const config = { provider: { [id]: { options: { baseURL: RELAY_URL + version } } } };
  const pointer = isOpencode
    ? { variable: 'OPENCODE_CONFIG_CONTENT', value: `'${JSON.stringify(config)}'` }
    : { variable, value: RELAY_URL };
  return {
    keys: [...new Set(keysOf(provider))],
    api,
    ...pointer,
    needsAuthType: agent === 'gemini' && !hasOwnSettings,
  };
}

/** Gives the steps at `positions` a placeholder for each key, and the relay's address. */
export function usePlaceholders(draft: Draft, step: Step, relay: Relay, positions: readonly number[]): void {
  const { keys, api, variable, value } = relay;
  const list = listOf(step);
  const keyIn = (written: unknown): string | undefined => secretsIn(written).find((name) => keys.includes(name));
  const shared = Object.entries(sharedVariables(step)).filter(([, written]) => keyIn(written));
  // A job's variables cannot refer to a step.
  const placeholders = Object.fromEntries(shared.map(([name, written]) => [name, `held-${keyIn(written)}`]));
  if (shared.length > 0) draft.set([...list.slice(0, 2), 'env'], { ...placeholders, [variable]: value });
  for (const path of positions.map((at) => [...list, at])) {
    const node = draft.at(path);
    draft.rewrite(path, (text) =>
      replaceSecrets(text, (name) => (keys.includes(name) ? `steps.relay.outputs.${name}` : undefined)),
    );
    if (keyIn(node) && codeOf(node).includes(api)) draft.rewrite(path, (text) => text.replaceAll(api, RELAY_URL));
    // Codex takes the address from its settings alone.
    if (node.run)
      draft.rewrite([...path, 'run'], (text) => text.replace(CODEX_COMMAND, `$& -c openai_base_url=${RELAY_URL}`));
    if (/\/codex-action@/.test(String(node.uses)))
      draft.set([...path, 'with'], { 'responses-api-endpoint': `${RELAY_URL}/responses` });
    else if (/\/qwen-code-action@/.test(String(node.uses)))
      draft.set([...path, 'with'], { openai_base_url: RELAY_URL });
    else if ((variable && keyIn(node)) || variable in mapping(node.env))
      draft.set([...path, 'env'], { [variable]: value });
  }
}

/** Given an address, Gemini CLI would take it for a gateway, and refuse to start. */
const AUTH_TYPE = scriptStep({
  name: 'Have Gemini CLI use a key',
  isAtTop: true,
  run: `mkdir -p ~/.gemini\necho '{"security":{"auth":{"selectedType":"gemini-api-key"}}}' > ~/.gemini/settings.json`,
});

/** The steps that open the job. */
export const relaySteps = ({ keys, api, needsAuthType }: Relay): string =>
  scriptStep({
    name: "Keep the LLM's key from the agent",
    id: 'relay',
    isAtTop: true,
    env: { KEYS: `|\n${indented(keys.map((name) => `${name} ${api} \${{ secrets.${name} }}`).join('\n'), 6)}` },
    run: RELAY,
  }) + (needsAuthType ? `\n\n${AUTH_TYPE}` : '');
