import type { CheckReport } from '../core/report.ts';

const CHUNK_LENGTH = 1 << 16;

/** The report in pieces, with a line for each session and finding, so that a large one is never in memory as a whole. */
export function* renderJson(report: CheckReport): Generator<string> {
  let text = '{';
  for (const [at, [key, value]] of Object.entries(report)
    .filter(([, field]) => field !== undefined)
    .entries()) {
    text += `${at > 0 ? ',' : ''}\n  "${key}": `;
    if (!Array.isArray(value) || value.length === 0) {
      text += JSON.stringify(value);
      continue;
    }
    for (const [index, item] of value.entries()) {
      text += `${index > 0 ? ',' : '['}\n    ${JSON.stringify(item)}`;
      if (text.length < CHUNK_LENGTH) continue;
      yield text;
      text = '';
    }
    text += '\n  ]';
  }
  yield `${text}\n}\n`;
}
