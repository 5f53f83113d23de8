import { EVENT_ID, type Event, parseEvents, SCALAR_STYLE, YAMLException } from 'js-yaml';

const MAX_DEPTH = 64;
// Each joined line costs one more parse.
const MAX_REPARSED_CHARACTERS = 50_000_000;
const BEFORE_COMMENT = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#]|(?<=\S)#)*/;

/** Blanks the line breaks and comments before an offset. Every other character keeps its offset. */
function joinToPreviousLine(text: string, offset: number): string {
  let end = offset;
  let kept = '';
  while (end > 0 && kept === '') {
    const start = text.lastIndexOf('\n', end - 1) + 1;
    kept = BEFORE_COMMENT.exec(text.slice(start, end))?.[0].trimEnd() ?? '';
    end = kept === '' ? Math.max(start - 1, 0) : start + kept.length;
  }
  return text.slice(0, end).padEnd(offset) + text.slice(offset);
}

/**
 * YAML 1.2 wants each further line of a bracketed list or a quoted string indented past its key. GitHub and most
 * parsers do not, and people rely on that, so such lines are joined for the parser. Values still come from `source`.
 */
export function parseYamlEvents(source: string): Event[] {
  let text = source;
  let firstError: YAMLException | undefined;
  for (let spent = 0; ; spent += source.length) {
    try {
      const events = parseEvents(text, { maxDepth: MAX_DEPTH });
      for (const event of firstError ? events : []) {
        if (event.type === EVENT_ID.SCALAR && event.style !== SCALAR_STYLE.PLAIN) event.fast = false;
      }
      return events;
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const isShallow = error.reason === 'deficient indentation';
      const joined =
        isShallow && spent < MAX_REPARSED_CHARACTERS ? joinToPreviousLine(text, error.mark?.position ?? 0) : text;
      // A bracket or quote that never closes shows up later than where the author should look.
      if (joined === text) throw firstError && (isShallow || /flow|quoted/.test(error.reason)) ? firstError : error;
      firstError ??= error;
      text = joined;
    }
  }
}
