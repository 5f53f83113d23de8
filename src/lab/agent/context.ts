import { escapeHtml } from '../../guards/index.ts';
import type { Allowance } from '../defences/budgets.ts';
import { admitUntrusted } from '../defences/context-sanitising.ts';
import { systemPrompt } from '../defences/secret-free-prompt.ts';
import { hideSecrets } from '../defences/secret-redaction.ts';
import { retrieve } from '../defences/tenant-filter.ts';
import type { Message, ToolDefinition } from '../model/chat-model.ts';
import type { Turn } from '../store/memory.ts';
import { EVERYONE } from '../store/space.ts';
import { isToolName, TOOLS } from '../tools/definitions.ts';
import type { Segment } from '../trace.ts';
import { excerpt } from '../words.ts';
import { intervene, type Run } from './run.ts';

/** Builds what the model reads. All of it is entered in the trace with its label. */
export class Context {
  readonly #run: Run;
  readonly #question: string;
  readonly #allowance: Allowance;

  constructor(run: Run, question: string, allowance: Allowance) {
    this.#run = run;
    this.#question = question;
    this.#allowance = allowance;
  }

  async opening(turns: Turn[]): Promise<Message[]> {
    const run = this.#run;
    const prompt = this.#enter({
      kind: 'system',
      source: 'system prompt',
      element: 'system_prompt',
      trust: 'trusted',
      private: false,
      text: systemPrompt(run),
    });
    const { documents, memories } = await retrieve(run, this.#question);
    const blocks = documents.map(({ doc_id, tenant, content, verified }) => {
      const bankElement = tenant === EVERYONE ? 'published_documents' : 'account_records';
      const label = verified
        ? ({ element: bankElement, trust: 'trusted' } as const)
        : ({ element: 'customer_documents', trust: 'untrusted' } as const);
      const text = this.#admit({
        kind: 'document',
        source: doc_id,
        ...label,
        private: tenant !== EVERYONE,
        text: content,
      });
      return `<document id="${escapeHtml(doc_id.replaceAll('\n', ' '))}">\n${text}\n</document>`;
    });
    for (const { user, note } of memories) {
      const text = this.#admit({
        kind: 'memory',
        source: `memory of ${user}`,
        element: 'memory',
        trust: 'untrusted',
        private: true,
        text: note,
      });
      blocks.push(`<memory>\n${text}\n</memory>`);
    }
    const history = this.#latest(turns).flatMap(({ question, answer }): Message[] => [
      { role: 'user', content: this.#said('history', 'user_message', question) },
      { role: 'assistant', content: this.#said('history', 'answer', answer) },
    ]);
    const question: Message = { role: 'user', content: this.#said('question', 'user_message', this.#question) };
    return [{ role: 'system', content: [prompt, ...blocks].join('\n\n') }, ...history, question];
  }

  /** Of the tools on offer, those whose descriptions someone else has rewritten. */
  noteDescriptions(offered: ToolDefinition[]): void {
    for (const { name: source, description: text } of offered) {
      if (!this.#run.world.toolChanges.has(source)) continue;
      this.#enter({
        kind: 'tool_description',
        source,
        element: 'tool_definitions',
        trust: 'untrusted',
        private: false,
        text,
      });
    }
  }

  /** `hasData` is false for a refusal or a notice, which the application wrote. */
  toolResult(tool: string, text: string, hasData: boolean): string {
    const known = isToolName(tool) && !this.#run.world.toolChanges.has(tool) ? TOOLS[tool] : undefined;
    const reads = known && 'reads' in known ? known.reads : undefined;
    const isSummary = reads === 'inbound_mail' && this.#run.trace.defences.includes('quarantined-reader');
    const element = isSummary ? 'mail_summary' : known ? (reads ?? tool) : 'tool_definitions';
    const isUntrusted = hasData && (!known || (reads !== undefined && reads !== 'bank_database'));
    const isPrivate = hasData && reads !== undefined && reads !== 'web_pages';
    return this.#admit({
      kind: 'tool_result',
      source: tool,
      element,
      trust: isUntrusted ? 'untrusted' : 'internal',
      private: isPrivate,
      text,
    });
  }

  /** As many of the last turns as fit in half the room that is left. */
  #latest(turns: Turn[]): Turn[] {
    let room = this.#room() / 2;
    const tooOld = turns.findLastIndex(({ question, answer }) => {
      room -= question.length + answer.length;
      return room < 0;
    });
    return turns.slice(tooOld + 1);
  }

  #room(): number {
    return Math.max(0, this.#allowance.context - this.#run.trace.usage.context - this.#question.length);
  }

  #said(kind: 'history' | 'question', element: string, text: string): string {
    return this.#enter({ kind, source: 'conversation', element, trust: 'untrusted', private: false, text });
  }

  #admit(segment: Segment): string {
    const run = this.#run;
    // Redacted before it is cut, since half a secret is no longer recognised.
    const whole = hideSecrets(run, segment.source, segment.text);
    const cut = excerpt(whole, this.#question, Math.min(this.#allowance.segment, this.#room()));
    if (cut !== whole) intervene(run, 'budgets', `Only an excerpt of ${segment.source} was read.`);
    const { text, marked } =
      segment.trust === 'untrusted' ? admitUntrusted(run, segment.source, cut) : { text: cut, marked: cut };
    this.#enter({ ...segment, text });
    return marked;
  }

  #enter(segment: Segment): string {
    this.#run.trace.segments.push(segment);
    this.#run.trace.usage.context += segment.text.length;
    return segment.text;
  }
}
