import type { IncomingMessage } from 'node:http';
import { capturesOf } from '../../core/collections.ts';
import type { ToolCall } from '../../runtime/decision/types.ts';
import type { LlmRequest } from '../../wire/types.ts';
import { actionOf, type CodingClient, essenceOf } from '../coding/actions.ts';
import { insightOf } from '../coding/insight.ts';
import { readWorkspace, type Settings } from '../coding/read-workspace.ts';
import { StampedFiles } from '../coding/stamped-files.ts';
import { stampOf } from '../coding/stamps.ts';
import type { CallInsight } from '../policy/enforcer.ts';
import type { GuardedModel } from '../policy/model.ts';
import type { Places } from '../state/places.ts';

const AGENTS: [RegExp, CodingClient][] = [
  [/^claude-cli\//, 'claude-code'],
  [/^codex[_-]/, 'codex'],
  [/^GeminiCLI\b/, 'gemini-cli'],
  [/^opencode\//, 'opencode'],
];
/** Where each client tells the LLM its folder. */
const FOLDER = /(?:[Ww]orking directory: |<cwd>|\*\*Workspace Directories:\*\*\n\s*- )([^<\n]+)/g;
const LOOPBACK = /^(?:::1$|(?:::ffff:)?127\.)/;

export interface Coding {
  client: CodingClient;
  /** It works in the proxy's project, so the files that a call names can be looked at. */
  isHere: boolean;
}

export function codingClientOf(
  { headers, socket }: IncomingMessage,
  request: LlmRequest,
  project: string,
): Coding | undefined {
  const client = AGENTS.find(([pattern]) => pattern.test(headers['user-agent'] ?? ''))?.[1];
  if (!client) return undefined;
  const folders = request
    .history()
    .flatMap((turn) => (turn.role === 'system' || turn.role === 'user' ? capturesOf(turn.text, FOLDER) : []));
  // A connection with no address was handed over by this process.
  const isLocal = LOOPBACK.test(socket.remoteAddress ?? '::1');
  return { client, isHere: isLocal && folders.length > 0 && folders.every((folder) => folder === project) };
}

/** Judges a coding client's own tools as the hook does, as far as a request shows enough. */
export class CodingTools {
  readonly #places: Places;
  readonly #guarded: GuardedModel;
  readonly #read = new Map<CodingClient, { files: StampedFiles; settings: Settings }>();

  constructor(places: Places, guarded: GuardedModel) {
    this.#places = places;
    this.#guarded = guarded;
  }

  async read({ client, isHere }: Coding, given: ToolCall): Promise<[ToolCall, CallInsight | undefined]> {
    const action = actionOf(client, given);
    const call = essenceOf(given, action);
    // The threat model's own word on a tool stands.
    if (!action || !isHere || this.#guarded.toolIds.has(call.tool)) return [call, undefined];
    // A request shows neither whether the client's sandbox is on, nor which folder its shell has moved to.
    const workspace = { ...this.#settings(client).workspace, sandbox: undefined, sandboxGap: undefined };
    const insight = await insightOf(action, { workspace, cwd: this.#places.project });
    const moves = action.kind === 'shell' && /\b(?:cd|pushd|popd)\b/.test(action.line.replace(/["'\\]/g, ''));
    return [call, moves && client === 'claude-code' ? { ...insight, clearance: undefined } : insight];
  }

  #settings(client: CodingClient): Settings {
    const known = this.#read.get(client);
    if (known && Object.entries(known.files.stamps).every(([path, stamp]) => stampOf(path) === stamp))
      return known.settings;
    const files = new StampedFiles();
    const settings = readWorkspace(client, this.#places, this.#places.project, files, this.#guarded.packs);
    this.#read.set(client, { files, settings });
    return settings;
  }
}
