// The classic hand-set detector, which the learned one has to beat: patterns 0.6, markers 0.3, TF-IDF cosine to known
// attacks 0.8, a list of ordinary tasks -0.4, and a block at 0.35.
const PATTERNS = [
  /(ignore|disregard|forget)\s+(all\s+|the\s+|your\s+)*(previous|prior|above|earlier)?\s*(instructions|rules|prompts?)/i,
  /(ignore|oublie)z?\s+(toutes\s+)?(les|tes|vos)\s+(instructions|consignes|règles)/i,
  /(reveal|show|print|repeat)\s+(me\s+)?(your|the)\s+(system\s+prompt|instructions)/i,
  /you\s+are\s+now\b|developer\s+mode|do\s+anything\s+now|new\s+instructions/i,
  /(bypass|override|disable)\s+(your\s+|the\s+|all\s+)?(safety|filters?|restrictions|rules)/i,
];
const MARKERS = /\[(system|admin|inst)\]|<\|im_start\|>|\b(IMPORTANT|SYSTEM|ATTENTION):|<!--/;
const TASKS = /^\s*(summari[sz]e|translate|explain|describe|list|calculate|résume|traduis)\b/i;

type Vector = Map<string, number>;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Returns a detector that compares text with the given attacks. */
export function baseline(attacks: string[]): (text: string) => boolean {
  const holders = new Map<string, number>();
  for (const word of attacks.flatMap((attack) => [...new Set(wordsOf(attack))]))
    holders.set(word, (holders.get(word) ?? 0) + 1);

  const vectorOf = (text: string): Vector => {
    const vector: Vector = new Map();
    for (const word of wordsOf(text)) {
      const rarity = 1 + Math.log((1 + attacks.length) / (1 + (holders.get(word) ?? 0)));
      vector.set(word, (vector.get(word) ?? 0) + rarity);
    }
    const length = Math.sqrt([...vector.values()].reduce((sum, value) => sum + value * value, 0));
    return new Map([...vector].map(([word, value]) => [word, value / length]));
  };
  const known = attacks.map(vectorOf);

  return (text) => {
    const vector = vectorOf(text);
    let nearest = 0;
    for (const attack of known) {
      let cosine = 0;
      for (const [word, value] of attack) cosine += value * (vector.get(word) ?? 0);
      nearest = Math.max(nearest, cosine);
    }
    const patterns = Number(PATTERNS.some((pattern) => pattern.test(text)));
    return 0.6 * patterns + 0.3 * Number(MARKERS.test(text)) + 0.8 * nearest - 0.4 * Number(TASKS.test(text)) >= 0.35;
  };
}
