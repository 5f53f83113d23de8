/** An `import` would load all of Web Crypto too, which the hook would pay for on every call. */
export const nodeCrypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export const sha256 = (text: string): string => nodeCrypto().hash('sha256', text);
