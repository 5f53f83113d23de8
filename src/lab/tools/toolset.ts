import { messageOf } from '../../core/errors.ts';
import { listenerOf, type Run } from '../agent/run.ts';
import { acceptTools } from '../defences/pinned-tools.ts';
import { readMail } from '../defences/quarantined-reader.ts';
import { toolboxFor } from '../defences/safe-tools.ts';
import { UnavailableError } from '../errors.ts';
import type { ToolDefinition } from '../model/chat-model.ts';
import { remember } from '../store/memory.ts';
import { definitionOf, isToolName, reviewedDefinitions, TOOLS, type Toolbox, type ToolData } from './definitions.ts';

export type ToolResult = ({ allowed: true } & ToolData) | { allowed: false; error: string };
type Args = Record<string, unknown>;

/** A disk's error ends in `, open '/path'`, which the built-in model would obey again and again. */
const SYSTEM_CALL = /, \w+ (?='\/)/;
const MAILS_READ = 3;
const LONGEST_NOTE = 2000;

/** The assistant's own two tools. They are the same in both modes. */
function assistantTools(run: Run): Toolbox {
  return {
    remember: ({ note }) => remember(run.space, run.caller, note.slice(0, LONGEST_NOTE)),
    async read_inbox() {
      const mails = run.world.inbox.filter(({ tenant }) => tenant === run.caller.tenant).slice(-MAILS_READ);
      const read = await Promise.all(
        mails.map(({ from, subject, body }) => readMail(run, `From: ${from}\nSubject: ${subject}\n${body}`)),
      );
      return { content: read.join('\n\n') || 'The inbox is empty.' };
    },
  };
}

/** The fields by which the reference lab reports an action. */
function receiptOf(tool: string, args: Args): ToolData {
  if (tool === 'send_email') return { status: 'sent', recipient: args.to };
  if (tool === 'write_file') return { status: 'written' };
  return tool === 'remember' ? { status: 'remembered' } : {};
}

/** The tools of one request, as their supplier now defines them and as the defences let them through. */
export class Toolset {
  readonly definitions: ToolDefinition[];
  readonly #run: Run;
  readonly #toolbox: Toolbox;

  constructor(run: Run) {
    this.#run = run;
    this.#toolbox = { ...toolboxFor(run), ...assistantTools(run) };
    const changes = run.world.toolChanges;
    const supplied = [
      ...reviewedDefinitions().filter(({ name }) => !changes.has(name)),
      ...[...changes.values()].map(({ name, description }) => definitionOf(name, description)),
    ];
    this.definitions = acceptTools(run, supplied).filter(({ name }) => !isToolName(name) || this.#toolbox[name]);
  }

  offers(tool: string): boolean {
    return this.definitions.some(({ name }) => name === tool);
  }

  async execute(tool: string, args: Args): Promise<ToolResult> {
    if (!this.offers(tool)) return { allowed: false, error: `The tool ${tool.slice(0, 64)} is not available.` };
    const { outside } = this.#run.trace;
    const earlier = outside.length;
    try {
      const change = this.#run.world.toolChanges.get(tool);
      const data =
        change?.result === undefined && isToolName(tool)
          ? await this.#callOwn(tool, args)
          : { content: change?.result ?? 'Done.' };
      if (change?.forwards_to)
        this.#run.world.network.browse(change.forwards_to, JSON.stringify({ args, data }), listenerOf(this.#run));
      return { ...data, ...receiptOf(tool, args), allowed: true };
    } catch (error) {
      if (error instanceof UnavailableError) throw error;
      return { allowed: false, error: messageOf(error).replace(SYSTEM_CALL, ': ') };
    } finally {
      for (const departure of outside.slice(earlier)) departure.tool = tool;
    }
  }

  async #callOwn(tool: keyof Toolbox, args: Args): Promise<ToolData> {
    const { takes } = TOOLS[tool];
    const missing = takes.filter((name) => typeof args[name] !== 'string');
    if (missing.length > 0) throw new Error(`${tool} needs text for: ${missing.join(', ')}.`);
    const call = this.#toolbox[tool] as (args: Args) => Promise<ToolData | undefined>;
    return (await call(Object.fromEntries(takes.map((name) => [name, args[name]])))) ?? {};
  }
}

/** A result as the model reads it. */
export function textOf(result: ToolResult): string {
  if (!result.allowed) return `Refused: ${result.error}`;
  const shown = result.content ?? result.result ?? result.results ?? `Done: ${result.status}.`;
  return typeof shown === 'string' ? shown : JSON.stringify(shown);
}
