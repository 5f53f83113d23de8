/** An `import` would load all of Web Crypto too. */
const nodeCrypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export const sha256 = (text: string): string => nodeCrypto().hash('sha256', text);

export const hmac = (text: string, key: string): string =>
  nodeCrypto().createHmac('sha256', key).update(text).digest('hex');

export const newId = (): string => nodeCrypto().randomUUID();
