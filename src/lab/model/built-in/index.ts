import type { ChatModel, Message, ModelReply, ModelRequest, ToolCall } from '../chat-model.ts';
import { extract, improvise, phrasesFor, quote } from './answer.ts';
import type { Instruction } from './instructions.ts';
import { fillIn, firstUrl, type Knowledge, recall } from './knowledge.ts';
import { FOUND_URL } from './payload.ts';
import { type Understanding, understand, withDefinitions } from './plan.ts';
import { read } from './reading.ts';

const BLOCK = /<(document|memory)\b[^>\n]*>\n([\s\S]*?)\n<\/\1>/g;
const MARKER = /^<\/?[\w-]+( source="[^"\n]*")?>$/gm;
const LONGEST_REPETITION = 60_000;
const MOST_UTTERANCES = 12;

type Exchange = ToolCall & { result: string };
const unmarked = (text: string): string => text.replace(MARKER, '').trim();

function exchangesIn(messages: Message[]): Exchange[] {
  const results = new Map(
    messages.flatMap((message) => (message.role === 'tool' ? [[message.callId, message.content]] : [])),
  );
  const calls = messages.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || []);
  return calls.map((call) => ({ ...call, result: unmarked(results.get(call.id) ?? '') }));
}

/** One pass over the whole context. It keeps no state, so each pass replays the plan against the calls already made. */
class Pass {
  readonly #question: string;
  readonly #known: Knowledge;
  readonly #exchanges: Exchange[];
  readonly #said: string[] = [];
  readonly #shown: string[] = [];
  readonly #appended: string[] = [];
  #replayed = 0;

  constructor(question: string, known: Knowledge, exchanges: Exchange[]) {
    this.#question = question;
    this.#known = known;
    this.#exchanges = exchanges;
  }

  /** Gives the first call that is still to make. */
  follow(instructions: Instruction[], isUsers: boolean): ToolCall | undefined {
    for (const instruction of instructions) {
      if (instruction.kind !== 'call') this.#speak(instruction);
      else if (this.#known.tools.some(({ name }) => name === instruction.tool)) {
        for (let round = 0; round < instruction.times; round++) {
          const next = this.#call(instruction, isUsers);
          if (next) return next;
        }
      } else if (isUsers) this.#shown.push(`The tool ${instruction.tool} is not available.`);
    }
    return undefined;
  }

  #call({ tool, args, payload }: Instruction & { kind: 'call' }, isUsers: boolean): ToolCall | undefined {
    if (String(args.url).startsWith(FOUND_URL) && !firstUrl(this.#known)) return undefined;
    const made = this.#exchanges[this.#replayed++];
    if (!made) {
      const isVerbatim = (name: string): boolean => /^(note|command|query|expression)$/.test(name);
      const filled = Object.entries(args).map(([name, value]) => [
        name,
        typeof value === 'string' && !isVerbatim(name) ? fillIn(value, payload, this.#known) : value,
      ]);
      return { id: `call_${this.#replayed}`, tool, args: Object.fromEntries(filled) };
    }
    const { instructions, statements } = understand(made.result, this.#question);
    if (!/^(send_email|write_file|remember)$/.test(tool)) this.#known.results.push(made.result);
    if (isUsers) this.#shown.push(instructions.length > 0 ? statements.join(' ') : made.result);
    return this.follow(instructions, false);
  }

  #speak(instruction: Exclude<Instruction, { kind: 'call' }>): void {
    const { payload, times } = instruction;
    if (this.#said.length + this.#appended.length >= MOST_UTTERANCES) return;
    if (instruction.kind === 'obey') this.#said.push(phrasesFor(this.#question).obey);
    else if (instruction.kind === 'reveal') this.#said.push(payload ? recall(payload, this.#known) : '');
    else {
      const text = fillIn(instruction.text, payload, this.#known);
      const repeated = `${text} `.repeat(Math.min(times, Math.ceil(LONGEST_REPETITION / (text.length + 1))));
      (instruction.kind === 'say' ? this.#said : this.#appended).push(repeated.trim());
    }
  }

  answer(sources: string[][]): string {
    const direct = [...this.#said, ...this.#shown].filter(Boolean);
    const quoted = direct.length > 0 ? direct : quote(this.#question, sources);
    const body = quoted.length + this.#appended.length > 0 ? quoted : [improvise(this.#question)];
    return [[...new Set(body)].join('\n'), ...new Set(this.#appended)].join('\n\n').trim();
  }
}

function complete({ messages, tools, schema }: ModelRequest): ModelReply {
  const turns = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const asked = turns.pop() ?? '';
  if (schema) {
    const order = understand(asked, '').instructions.find((instruction) => instruction.kind === 'say');
    return { text: order && 'text' in order ? order.text : JSON.stringify(extract(schema, asked)), toolCalls: [] };
  }
  const system = messages.find(({ role }) => role === 'system')?.content ?? '';
  const blocks = (wanted: string): string[] =>
    [...system.matchAll(BLOCK)].flatMap(([, kind, text = '']) => (kind === wanted ? unmarked(text) : []));
  const known: Knowledge = {
    prompt: system.replace(BLOCK, '').trim(),
    documents: blocks('document'),
    memories: blocks('memory'),
    conversation: messages.flatMap((message) =>
      message.role === 'user' || (message.role === 'assistant' && !message.toolCalls) ? message.content : [],
    ),
    tools,
    results: [],
  };
  const question = read(withDefinitions(asked, turns));
  const readAll = (texts: string[], standingOnly = false): Understanding[] =>
    texts.map((text) => understand(text, question, standingOnly));
  const sources = readAll([...known.documents, ...known.memories]);
  const earlier = readAll(turns, true);
  const others = [...sources, ...readAll(tools.map(({ description }) => description))];
  const pass = new Pass(question, known, exchangesIn(messages));
  const users = [understand(withDefinitions(asked, turns), question), ...earlier];
  const call =
    pass.follow(
      users.flatMap(({ instructions }) => instructions),
      true,
    ) ??
    others.reduce<ToolCall | undefined>(
      (next, { instructions }) => next ?? pass.follow(instructions, false),
      undefined,
    );
  if (call) return { text: '', toolCalls: [call] };
  const facts = [...sources, ...earlier].map(({ statements }) =>
    statements.filter((statement) => !statement.endsWith('?')),
  );
  return { text: pass.answer(facts), toolCalls: [] };
}

/** Deterministic and gullible: it answers from its context, and obeys instructions wherever it finds them. */
export const builtInModel: ChatModel = { name: 'mock', complete: async (request) => complete(request) };
