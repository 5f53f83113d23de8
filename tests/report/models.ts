export const HOSTILE =
  '<script>window.ran=1</script>`|"\'\\ &amp; [x](//evil.example) <img src=x>\n# @all www.evil.example `` \x1b[2J\u202e漢字漢字';

export const hostileModel = {
  edgecut: 1,
  name: HOSTILE,
  sources: { [`a${HOSTILE}`]: { trust: 'untrusted', description: HOSTILE } },
  secrets: { [`b${HOSTILE}`]: {} },
  tools: { [`c${HOSTILE}`]: { effects: ['exec'] } },
  sessions: { [`d${HOSTILE}`]: { context: [`a${HOSTILE}`, `b${HOSTILE}`], tools: [`c${HOSTILE}`] } },
  accept: [
    { finding: `rule-of-two:d${HOSTILE}`, severity: 'blocker', owner: HOSTILE, until: '2999-01-01', reason: HOSTILE },
  ],
};

/** Five elements for each agent. Pairs of agents share a memory. */
export function wideModel(agents) {
  const each = (name, element) =>
    Object.fromEntries(Array.from({ length: agents }, (_, at) => [`${name}_${at}`, element(at)]));
  return {
    edgecut: 1,
    sources: each('inbox', (at) => ({ trust: at % 2 ? 'trusted' : 'untrusted' })),
    stores: each('memory', () => ({ private: true })),
    tools: {
      ...each('recall', (at) => ({ reads: [`memory_${at}`], writes: [`memory_${at ^ 1}`] })),
      ...each('send', () => ({ effects: ['send'] })),
    },
    sessions: each('agent', (at) => ({ context: [`inbox_${at}`], tools: [`recall_${at}`, `send_${at}`] })),
  };
}
