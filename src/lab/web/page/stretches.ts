export interface Mark {
  start: number;
  end: number;
  label: string;
}

export interface Stretch {
  text: string;
  /** Of the marks that cover it. */
  labels: string[];
}

/** Cuts a text at the edges of its marks, which may overlap. Joined again, the stretches are the text. */
export function stretchesOf(text: string, marks: readonly Mark[]): Stretch[] {
  const inside = marks.flatMap(({ start, end }) => [start, end]).filter((at) => at > 0 && at < text.length);
  const starts = [...new Set([0, ...inside])].sort((a, b) => a - b);
  return starts.map((from, at) => ({
    text: text.slice(from, starts[at + 1]),
    labels: [...new Set(marks.filter(({ start, end }) => start <= from && from < end).map(({ label }) => label))],
  }));
}

export function occurrences(text: string, values: readonly string[], label: string): Mark[] {
  return values.flatMap((value) => {
    const marks: Mark[] = [];
    for (let at = text.indexOf(value); value && at >= 0; at = text.indexOf(value, at + value.length))
      marks.push({ start: at, end: at + value.length, label });
    return marks;
  });
}
