/** A model of about this many elements, as YAML: agents that share tools and memories, some behind controls. */
export function organisation(elements: number): string {
  const agents = Math.ceil(elements / 8);
  const each = (line: (at: number) => string): string =>
    Array.from({ length: agents }, (_, at) => `  ${line(at)}`).join('\n');
  return `edgecut: 1
sources:
${each((at) => `inbox_${at}: { trust: ${['untrusted', 'internal', 'trusted', 'unknown'][at % 4]} }`)}
secrets:
${each((at) => `key_${at}: {}`)}
stores:
${each((at) => `memory_${at}: { private: true }`)}
tools:
${each((at) => `recall_${at}: { reads: [memory_${at}, key_${at}], writes: [memory_${at - (at % 3)}] }`)}
${each((at) => `act_${at}: { effects: [${['send', 'write', 'exec'][at % 3]}] }`)}
sinks:
${each((at) => `chat_${at}: { kind: markdown, readers: owner }`)}
sessions:
${each((at) => `agent_${at}: { context: [inbox_${at}], tools: [recall_${at}, act_${at}], output: [chat_${at}] }`)}
controls:
${each((at) => (at % 2 ? `guard_${at}: { kind: approval, on: [act_${at}] }` : `guard_${at}: { kind: escape, on: [chat_${at}] }`))}
`;
}

const around = (sessions: string[]): string =>
  `edgecut: 1\nsources: { web: { trust: untrusted } }\nsecrets: { key: {} }\ntools: { fetch: { effects: [send] } }\nsessions:\n${sessions.join('\n')}\n`;

/** Each session reads the one before it, and each has an outlet. */
export const chain = (sessions: number): string =>
  around(
    Array.from(
      { length: sessions },
      (_, at) => `  s${at}: { context: [${at ? `s${at - 1}` : 'web, key'}], tools: [fetch] }`,
    ),
  );

/** Each session delegates to every other. */
export function fullyConnected(sessions: number): string {
  const ids = Array.from({ length: sessions }, (_, at) => `s${at}`);
  return around(
    ids.map(
      (id) => `  ${id}: { context: [web, key], tools: [fetch], delegates: [${ids.filter((other) => other !== id)}] }`,
    ),
  );
}
