import type { Agent } from './agent.ts';
import { aider } from './aider.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { inference } from './inference.ts';
import { opencode } from './opencode.ts';
import { cline, copilot, cursor } from './plain-clients.ts';
import { prAgent } from './reviewers.ts';

export const AGENTS: readonly Agent[] = [
  claude,
  gemini,
  codex,
  inference,
  copilot,
  aider,
  cline,
  cursor,
  opencode,
  prAgent,
];
