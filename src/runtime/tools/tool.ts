import type { z } from 'zod';

/** Who asks. Take this from your authentication, never from the model or the request's body. */
export interface Caller {
  /** Such as `tool:read_file`. */
  capabilities: readonly string[];
}

export type RefusalCode =
  | 'ERR_CAPABILITY'
  | 'ERR_ARGUMENTS'
  | 'ERR_PATH'
  | 'ERR_FILE_TYPE'
  | 'ERR_TOO_LARGE'
  | 'ERR_EXPRESSION'
  | 'ERR_RECIPIENT'
  | 'ERR_SECRET'
  | 'ERR_HOST'
  | 'ERR_PRIVATE_ADDRESS'
  | 'ERR_REDIRECTS'
  /** Nothing forbade the call, but it did not work: no such file, a server that is down. */
  | 'ERR_FAILED';

/** `error` is safe to show to the model and the caller: it holds no path of the host, address or secret. */
export type ToolResult<Data> = ({ allowed: true } & Data) | { allowed: false; code: RefusalCode; error: string };

export interface SafeTool<Args, Data> {
  name: string;
  description: string;
  capability: string;
  input: z.ZodType<Args>;
  /** Takes the arguments as the model gave them. A refusal is a result, not an exception. */
  run(args: unknown, caller: Caller): Promise<ToolResult<Data>>;
}

export class Refusal extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const errorCode = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** Checks the capability first, so that a caller without it learns nothing from the other checks. */
export function defineTool<Args, Data extends object>(
  name: string,
  description: string,
  input: z.ZodType<Args>,
  act: (args: Args) => Promise<Data> | Data,
): SafeTool<Args, Data> {
  const capability = `tool:${name}`;
  const attempt = (args: unknown, caller: Caller): Promise<Data> | Data => {
    if (!Array.isArray(caller?.capabilities) || !caller.capabilities.includes(capability)) {
      throw new Refusal('ERR_CAPABILITY', `This needs the capability ${capability}.`);
    }
    const parsed = input.safeParse(args);
    if (parsed.success) return act(parsed.data);
    const problems = parsed.error.issues.slice(0, 5).map(({ path, message }) => [...path, message].join(': '));
    throw new Refusal('ERR_ARGUMENTS', `The arguments are wrong. ${problems.join('. ')}.`);
  };
  return {
    name,
    description,
    capability,
    input,
    async run(args, caller) {
      try {
        return { allowed: true, ...(await attempt(args, caller)) };
      } catch (error) {
        if (error instanceof Refusal) return { allowed: false, code: error.code, error: error.message };
        // The message of a system error names real paths and addresses. Its code does not.
        const cause = errorCode(error) ?? (error instanceof Error ? error.name : 'unknown error');
        return { allowed: false, code: 'ERR_FAILED', error: `${name} failed (${cause}).` };
      }
    },
  };
}
