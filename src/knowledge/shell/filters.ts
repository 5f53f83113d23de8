// Whether a script for sed or awk does no more than turn its input into output. Any doubt gives false.

/** A bracket may not hold the delimiter, on which versions of sed differ. */
const regex = (end: string): string =>
  String.raw`(?:\\[^\n]|\[(?:\^?\]|(?!\^?\]))(?:\[:[a-z]+:\]|[^\][${end}\n])*\]|[^\\[${end}\n])*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/${regex('/')}/I?)`;
const SUBSTITUTE = [...'/|#,:@!%']
  .map((end) => String.raw`s[${end}]${regex(end)}[${end}](?:\\[^\n]|[^\\${end}\n])*[${end}][gpiI\d]*`)
  .join('|');
const SED_COMMAND = String.raw`[ \t\n;]*(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))? *)?(?:! *)?(?:\{|(?:[pPdDnNgGhHxl=}]|[qQ]\d*|y/[\w ]*/[\w ]*/|${SUBSTITUTE}) *(?=[;\n}]|$))`;
const MAX_SCRIPT = 2000;

export function isSedFilter(script: string): boolean {
  if (script.length > MAX_SCRIPT) return false;
  const command = new RegExp(SED_COMMAND, 'y');
  let end = 0;
  while (command.test(script)) end = command.lastIndex;
  return /^[ \t\n;]*$/.test(script.slice(end));
}

const AWK_STRING = String.raw`"(?:\\[^\r\n]|[^"\\\r\n])*"`;
/** Where no value has just ended, a slash cannot be a division. */
const AWK_PATTERN = `(?<=(?:^|[(,~!{;&|]) *)/${regex('/')}/`;

/** Empties the strings and patterns, up to the first slash or comment that an awk could read in another way. */
function withoutAwkLiterals(script: string): string {
  const piece = new RegExp(`(${AWK_STRING}|${AWK_PATTERN})|[^"/#\\\\]`, 'y');
  let [code, end] = ['', 0];
  for (let found = piece.exec(script); found; found = piece.exec(script)) {
    code += found[1] ? '_' : found[0];
    end = piece.lastIndex;
  }
  // What is left may hide the end of a statement in a string.
  return code + script.slice(end).replace(/[;}]/g, ' ');
}

export function isAwkFilter(script: string): boolean {
  if (script.length > MAX_SCRIPT) return false;
  const code = withoutAwkLiterals(script);
  // After `print`, a `>` may be a redirection.
  return !/print[^;}]*>|system|getline|ARGV|SYMTAB|extension|@|\\[\r\n]|\|/.test(code.replaceAll('||', ''));
}
