/** The commands of the clients that edgecut reads. They stand apart so that a search for them loads no client. */
export const PROGRAMS = {
  claude: /^claude$/,
  gemini: /^(?:gemini|qwen)$/,
  codex: /^codex$/,
  copilot: /^copilot$/,
  aider: /^aider$/,
  cline: /^cline$/,
  cursor: /^(?:cursor-)?agent$/,
  opencode: /^opencode$/,
};

/** Other programs are called `agent` too. With one of these, it is Cursor's. */
export const CURSOR_FLAGS = ['--force', '--yolo', '--model', '--output-format'];

/** Blanks the word `agent` in a text that lacks the flags with which that would be Cursor's command. */
export const withoutOtherAgents = (text: string): string =>
  !text.includes('agent') || (CURSOR_FLAGS.some((flag) => text.includes(flag)) && /-p(?:rint)?\b/.test(text))
    ? text
    : text.replace(/agent(?<![\w./-]agent)(?![\w./-])/g, '');
