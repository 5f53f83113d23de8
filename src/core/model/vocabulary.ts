// Each ranked list runs from the mildest value to the worst.
export const WHO = ['staff', 'customer', 'anyone'] as const;
export const CONSEQUENCES = ['low', 'moderate', 'high', 'critical'] as const;
export const SEVERITIES = ['note', 'low', 'medium', 'high', 'blocker'] as const;

export const TRUSTS = ['trusted', 'internal', 'untrusted', 'unknown'] as const;
export const EFFECTS = ['exec', 'pay', 'grant', 'write', 'delete', 'open', 'send', 'mislead', 'spend'] as const;
export const SINK_KINDS = ['text', 'markdown', 'link-preview', 'dns', 'html', 'sql', 'shell'] as const;
export const CONTROL_KINDS = [
  'approval',
  'lock',
  'fixed-arguments',
  'sandbox',
  'allowlist',
  'escape',
  'filter',
] as const;
export const SECTIONS = [
  'sources',
  'secrets',
  'stores',
  'supplies',
  'tools',
  'sinks',
  'handoffs',
  'sessions',
  'controls',
] as const;

export const CHANGE_KINDS = [
  'split-session',
  'close-handoff',
  'remove-tool',
  'move-secret',
  'allowlist',
  'escape',
  'sandbox',
  'lock',
  'approval',
  'narrow-writers',
  'protect-config',
  'pin-supply',
] as const;

export type Who = (typeof WHO)[number];
export type Consequence = (typeof CONSEQUENCES)[number];
export type Severity = (typeof SEVERITIES)[number];
export type Trust = (typeof TRUSTS)[number];
export type Effect = (typeof EFFECTS)[number];
export type SinkKind = (typeof SINK_KINDS)[number];
export type ControlKind = (typeof CONTROL_KINDS)[number];
export type Section = (typeof SECTIONS)[number];
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const isOutsider = (who: string | undefined): boolean => who === 'anyone' || who === 'customer';
export const severityRank = (severity: Severity): number => SEVERITIES.indexOf(severity);
export const consequenceRank = (consequence: Consequence): number => CONSEQUENCES.indexOf(consequence);

export const worseConsequence = (one: Consequence, other: Consequence): Consequence =>
  consequenceRank(other) > consequenceRank(one) ? other : one;

/** The version of the threat model's format. */
export const FORMAT_VERSION = 1;
