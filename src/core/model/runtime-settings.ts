import * as z from 'zod/mini';

/** Settings that the guard, the gateway and the hook read. The analysis ignores them. */
export const runtimeSettingsSchema = z.strictObject({});
