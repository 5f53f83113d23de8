/** Each risk under its 2025 and 2026 numbers, which differ for all but the first two. */
export const LLM_RISKS = {
  promptInjection: { title: 'Prompt Injection', ids: ['LLM01:2025', 'LLM01:2026'] },
  disclosure: { title: 'Sensitive Information Disclosure', ids: ['LLM02:2025', 'LLM02:2026'] },
  supplyChain: { title: 'Supply Chain', ids: ['LLM03:2025', 'LLM04:2026'] },
  poisoning: { title: 'Data and Model Poisoning', ids: ['LLM04:2025', 'LLM05:2026'] },
  outputHandling: { title: 'Improper Output Handling', ids: ['LLM05:2025', 'LLM10:2026'] },
  excessiveAgency: { title: 'Excessive Agency', ids: ['LLM06:2025', 'LLM03:2026'] },
  promptLeakage: { title: 'System Prompt Leakage (2026: Hidden Context Exposure)', ids: ['LLM07:2025', 'LLM08:2026'] },
  retrieval: { title: 'Vector and Embedding Weaknesses', ids: ['LLM08:2025', 'LLM09:2026'] },
  misinformation: { title: 'Misinformation', ids: ['LLM09:2025', 'LLM07:2026'] },
  consumption: { title: 'Unbounded Consumption', ids: ['LLM10:2025', 'LLM06:2026'] },
} as const;

export const AGENTIC_RISKS = {
  goalHijack: { title: 'Agent Goal Hijack', ids: ['ASI01:2026'] },
  toolMisuse: { title: 'Tool Misuse and Exploitation', ids: ['ASI02:2026'] },
  privilegeAbuse: { title: 'Identity and Privilege Abuse', ids: ['ASI03:2026'] },
  agenticSupplyChain: { title: 'Agentic Supply Chain Vulnerabilities', ids: ['ASI04:2026'] },
  codeExecution: { title: 'Unexpected Code Execution', ids: ['ASI05:2026'] },
  memoryPoisoning: { title: 'Memory & Context Poisoning', ids: ['ASI06:2026'] },
  interAgent: { title: 'Insecure Inter-Agent Communication', ids: ['ASI07:2026'] },
  cascadingFailures: { title: 'Cascading Failures', ids: ['ASI08:2026'] },
  trustExploitation: { title: 'Human-Agent Trust Exploitation', ids: ['ASI09:2026'] },
  rogueAgents: { title: 'Rogue Agents', ids: ['ASI10:2026'] },
} as const;

export type Risk = keyof typeof LLM_RISKS | keyof typeof AGENTIC_RISKS;

const IN_ORDER = Object.entries({ ...LLM_RISKS, ...AGENTIC_RISKS });

export function owaspIds(...risks: (Risk | false | undefined)[]): string[] {
  const ids: string[] = [];
  for (const [risk, entry] of IN_ORDER) if (risks.includes(risk as Risk)) ids.push(...entry.ids);
  return ids;
}
