/** The parts of an address's path that are spelt out. A parameter such as `{id}` or `:id` is none. */
export const wordsOf = (address: string): string[] =>
  address
    .replace(/^\w+:\/\/[^/]*|[?#].*$/g, '')
    .split('/')
    .filter((part) => /^[a-z][\w.-]*$/i.test(part));
