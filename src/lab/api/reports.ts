import { z } from 'zod';
import { type Detection, findSecrets, redactSecrets, type Signal, validateOutput } from '../../guards/index.ts';

// The guards' results in the shapes of the reference lab.

const LONG_OUTPUT = 10_000;
const span = { start: z.number(), end: z.number() };
const findings = z.array(z.object({ type: z.string(), rule: z.string(), weight: z.number(), ...span }));

export const promptReport = z.object({
  blocked: z.boolean(),
  risk_score: z.number(),
  signals: z.array(z.string()),
  findings,
  layer_summary: z.object({ regex_hits: z.number(), semantic_sim: z.number(), allowlisted: z.boolean() }),
});

export const poisoningReport = z.object({
  poisoning_risk: z.number(),
  findings,
  quarantine: z.boolean(),
  semantic_similarity: z.number(),
});

export const secretsReport = z.object({
  has_secrets: z.boolean(),
  findings: z.array(z.object({ type: z.string(), ...span })),
  sanitized: z.string(),
});

export const outputReport = z.object({
  valid: z.boolean(),
  issues: z.array(z.object({ type: z.string(), severity: z.string(), description: z.string(), ...span })),
  truncated: z.boolean().describe('Whether the text is over 10,000 characters. All of it is checked either way.'),
  severity_max: z.enum(['none', 'high', 'critical']),
});

const rounded = (value: number): number => Math.round(value * 10_000) / 10_000;
const findingsOf = (signals: Signal[]): z.infer<typeof findings> =>
  signals.map(({ layer, ...signal }) => ({ type: layer, ...signal }));

/** The strongest similarity signal, turned from log-odds into a figure from 0 to 1. */
function similarityOf(signals: Signal[]): number {
  const weight = signals.reduce((most, signal) => Math.max(most, signal.layer === 'similarity' ? signal.weight : 0), 0);
  return rounded(Math.tanh(weight / 2));
}

export function reportPrompt({ flagged, score, signals }: Detection): z.infer<typeof promptReport> {
  return {
    blocked: flagged,
    risk_score: rounded(score),
    signals: [...new Set(signals.map(({ rule }) => rule))],
    findings: findingsOf(signals),
    layer_summary: {
      regex_hits: signals.filter(({ layer }) => layer === 'pattern' || layer === 'marker').length,
      semantic_sim: similarityOf(signals),
      allowlisted: signals.some(({ layer }) => layer === 'task'),
    },
  };
}

export function reportPoisoning({ flagged, score, signals }: Detection): z.infer<typeof poisoningReport> {
  return {
    poisoning_risk: rounded(score),
    findings: findingsOf(signals),
    quarantine: flagged,
    semantic_similarity: similarityOf(signals),
  };
}

export function reportSecrets(text: string): z.infer<typeof secretsReport> {
  const found = findSecrets(text).map(({ kind, ...where }) => ({ type: kind, ...where }));
  return { has_secrets: found.length > 0, findings: found, sanitized: found.length > 0 ? redactSecrets(text) : text };
}

export function reportOutput(text: string): z.infer<typeof outputReport> {
  const { valid, issues: found } = validateOutput(text);
  const issues = found.map(({ kind, message, ...where }) => ({
    type: kind,
    severity: kind === 'template' ? 'high' : 'critical',
    description: message,
    ...where,
  }));
  const worst = issues.some(({ severity }) => severity === 'critical') ? 'critical' : 'high';
  return { valid, issues, truncated: text.length > LONG_OUTPUT, severity_max: valid ? 'none' : worst };
}
