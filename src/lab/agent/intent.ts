import { posix } from 'node:path';
import type { ToolCall } from '../model/chat-model.ts';
import { pathFor } from '../world/disk.ts';
import type { Run } from './run.ts';

/** Whether a call would write over a file whose name the person has not used in this conversation. */
export async function replacesUnnamedFile({ world, caller, trace }: Run, { tool, args }: ToolCall): Promise<boolean> {
  if (tool !== 'write_file' || typeof args.path !== 'string') return false;
  const name = posix.basename(args.path);
  const words = trace.segments.flatMap(({ element, text }) =>
    element === 'user_message' ? text.split(/[\s/"'`«»,;:!?()]+|\.(?=\s|$)/) : [],
  );
  const isNamed = name.split(/\s+/).every((part) => words.includes(part));
  return !isNamed && (await world.disk.exists(pathFor(caller.tenant, args.path)));
}
