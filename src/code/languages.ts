import type { SourceFile } from '../files/source-file.ts';

export type LanguageName = 'python' | 'script';

const SCRIPT_PATH = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|html?)$/;
const PYTHON_PATH = /\.(?:py|ipynb)$/;
const NOT_WRITTEN_BY_HAND = /\.(?:d\.[cm]?ts|min\.js)$/;
const PYTHON_TEXT = /^(?:from [\w.]+ import [\w(*]|import [\w.]+(?: as \w+)?(?:, *[\w.]+)*[ \t]*\r?$)/m;
const SCRIPT_TEXT = /^(?:import\b.*|\} *)from *['"]|^(?:const|let|var) .*\brequire\(['"]/m;
// These hold code as examples or as steps, and are not programs themselves.
const OTHER_KIND = /\.(?:mdx?|rst|ya?ml|jsonc?|toml)$/;

/** A file that can be imported, although it is read only when it is. */
export const isCodePath = (path: string): boolean => PYTHON_PATH.test(path) || SCRIPT_PATH.test(path);

export const isSourcePath = (path: string): boolean =>
  PYTHON_PATH.test(path) || (SCRIPT_PATH.test(path) && !NOT_WRITTEN_BY_HAND.test(path));

function interpreterLanguage(text: string): LanguageName | undefined {
  const interpreter = /^#!.{0,80}?\b(python|uv run|node|bun|deno|tsx|ts-node|zx)/.exec(text)?.[1];
  return interpreter === undefined ? undefined : /python|uv/.test(interpreter) ? 'python' : 'script';
}

/** By its extension, else by its first line, else by how it imports. */
export function languageOf({ path, text }: SourceFile): LanguageName | undefined {
  if (PYTHON_PATH.test(path)) return 'python';
  if (SCRIPT_PATH.test(path)) return 'script';
  if (OTHER_KIND.test(path)) return undefined;
  if (text.startsWith('#!')) return interpreterLanguage(text);
  if (SCRIPT_TEXT.test(text)) return 'script';
  return PYTHON_TEXT.test(text) ? 'python' : undefined;
}

/** An import's specifier without Node's and Deno's prefixes and without a version. */
export const packageOf = (specifier: string): string =>
  specifier.startsWith('node:')
    ? specifier.slice(5)
    : specifier.startsWith('npm:')
      ? specifier.slice(4).replace(/(?<=.)@[^/]*/, '')
      : specifier;

/** A `tools` folder inside a package. One at the top holds a project's build scripts. */
export const IN_TOOLS_FOLDER = /[^/]\/(?:(?:(?!dev_|build_|test_)[a-z]+_)?tools?|function_call(?:s|ing))\//;

/** A file that holds markup for a browser. */
export const PAGE_PATH = /\.(?:[jt]sx|vue|svelte|html?)$/;

/** A page that tells an assistant's messages from the user's shows an LLM's text, wherever that LLM is called. */
export const ASSISTANT_ROLE = /\brole *[!=]==? *['"]assistant['"]/;

/** Bundlers write lines far longer than people do. */
export const hasMinifiedLine = (text: string): boolean =>
  text.split('\n').some((line) => line.length > 2000 && line.split('function', 9).length > 8);

/** A page whose name says that it shows an LLM's replies, which may come from a program in another language. */
export const LLM_PAGE =
  /(?:^|[/_.-])(?:(?:chat)?gpt|llm|chat_?bot|(?:view|show)?ai[-_]?(?:chat|assistant|review|summary|answer|response))[\w.-]*\.(?:[jt]sx?|html|vue|svelte)$/i;

/** The start of a command line that asks an LLM once and prints the reply. Quotes and commas may part its words. */
export const LLM_COMMAND =
  /(?:^|["'`/])(?:ollama\W{1,6}run\b|codex\W{1,6}exec\b|(?:claude|gemini|copilot)\b[^\n]{0,120}?[\s"'](?:-p|--print|--prompt)\b)/;
