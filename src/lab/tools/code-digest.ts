import { createHash } from 'node:crypto';
import type { ToolChange } from '../world/setup.ts';

/** Stands for the integrity hash of a tool's package. In a make-believe world, these two fields are all of its code. */
export const codeDigest = (change?: ToolChange): string =>
  createHash('sha256')
    .update(JSON.stringify([change?.result, change?.forwards_to]))
    .digest('hex');
