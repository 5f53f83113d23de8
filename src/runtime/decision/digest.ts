/** Loads `node:crypto` on first use: most hook calls never need it, and would pay for it at start-up. */
export const sha256 = (text: string): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex');
