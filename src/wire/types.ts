import type { Json } from './json.ts';
import type { StreamEvent } from './sse.ts';

export type ApiName = 'chat' | 'responses' | 'anthropic' | 'gemini';

/** A tool that the application runs. */
export interface ToolDefinition {
  name: string;
  description?: string;
  inputSchema?: unknown;
  /** The group that holds it, which Codex uses for an MCP server. */
  namespace?: string;
  /** It takes one free text, given here as `{ input }`. */
  freeform?: boolean;
  /** The vendor's type, for a tool that the vendor defines: `bash`, `local_shell`, `computer`. */
  builtIn?: string;
}

/** A tool that the provider runs before it replies, so that no call can be held. */
export interface HostedTool {
  name: string;
  kind: 'search' | 'fetch' | 'code' | 'files' | 'mcp' | 'inert' | 'unknown';
  /** The only hosts or URLs that the request lets it reach. Absent when it sets no such bound. */
  reaches?: string[];
  /** The provider hands each of its calls to the application first. */
  asks?: boolean;
}

export interface Call {
  id?: string;
  name: string;
  /** Text, where the LLM wrote no sound JSON. */
  args: unknown;
  namespace?: string;
  freeform?: boolean;
  /** The vendor's item type, where that is no plain function call. */
  builtIn?: string;
}

export type Turn =
  | { role: 'system' | 'user' | 'assistant'; text: string }
  | { role: 'call'; call: Call }
  | { role: 'result'; id?: string; name?: string; text: string; isError?: boolean }
  /** Something that the LLM reads and that cannot be read here, such as a compacted history. */
  | { role: 'unseen'; what: string };

export interface LlmRequest {
  model: string;
  stream: boolean;
  tools: ToolDefinition[];
  hosted: HostedTool[];
  /** The id of a reply or conversation that the provider keeps, and that this request goes on from. */
  continues?: string;
  /** The JSON Schema that the answer must fit. */
  answerSchema?: unknown;
  /** Of all messages, or of the first few. It costs time in proportion to them. */
  history(messages?: number): Turn[];
}

export interface Answer {
  id?: string;
  text: string;
  calls: Call[];
}

/** The text that stands in for each call that is held. */
export type Notices = ReadonlyMap<Call, string>;

/** Rewrites a text that comes in pieces. */
export interface TextFilter {
  push(text: string): string;
  end(): string;
}

/** A reply that is not streamed. Its methods change the body that it was read from. */
export interface Reply extends Answer {
  /** `asRefusal` puts the notices where an SDK will not parse them as the answer, if the API has such a place. */
  withhold(notices: Notices, asRefusal?: boolean): void;
  filterText(newFilter: () => TextFilter): void;
}

/** `call` is any event that holds a part of a call. `end` is one after which no call may follow. */
export type EventKind = 'text' | 'call' | 'other' | 'end' | 'error';

export interface StreamReader {
  readonly id?: string;
  /** Throws `WireError` for an event that is not understood. */
  read(event: StreamEvent): EventKind;
  /** The calls read since the last time. Undefined while one of them is unfinished. */
  takeCalls(): Call[] | undefined;
  /** Takes the held calls out of events that were read. */
  withhold(events: StreamEvent[], notices: Notices, asRefusal?: boolean): StreamEvent[];
}

/** One vendor's API. Every reader throws `WireError` for a shape that could carry a call and is not understood. */
export interface Api {
  name: ApiName;
  readRequest(body: Json, path: string): LlmRequest;
  /** Adds a result for each held call that the provider has stored. Gives whether the request was changed. */
  settleHeldCalls?(body: Json, owed: readonly Call[]): boolean;
  readReply(body: unknown): Reply;
  readStream(onText?: (piece: string) => void): StreamReader;
  /** Gives a function that maps each event of one stream to the events to send. */
  filterStream(newFilter: () => TextFilter): (event: StreamEvent) => StreamEvent[];
  writeReply(answer: Answer, model: string): Json;
  writeStream(answer: Answer, model: string): StreamEvent[];
  writeError(status: number, message: string): Json;
}
