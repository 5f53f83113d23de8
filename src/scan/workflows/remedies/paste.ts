import type { Remedy, TextEdit } from '../../../core/model/details.ts';
import type { Outlet } from '../runner/call.ts';
import { runSetting } from '../runner/script-run.ts';
import { setKeys } from './edits.ts';

/** The quote that is open at the end of a script's start. */
function openQuote(before: string, isShell: boolean): string {
  const tokens = isShell
    ? /\\.|(?<=^|\s)#[^\n]*|'[^']*(?:'|$)|"(?:\\.|[^"\\])*(?:"|$)/gs
    : /\/\/[^\n]*|(['"`])(?:\\.|(?!\1)[^\\])*(?:\1|$)/gs;
  const last = [...before.matchAll(tokens)].at(-1);
  if (!last || last.index + last[0].length < before.length || !/^['"`]/.test(last[0])) return '';
  const [text] = last;
  return text.length > 1 && text.endsWith(text[0] as string) ? '' : (text[0] as string);
}

/** What stands for the expression, and how many quotes next to it go too. */
function reference(name: string, before: string, after: string, isShell: boolean): [string, number] | undefined {
  const quote = openQuote(before, isShell);
  const isWhole = quote !== '' && before.endsWith(quote) && after.startsWith(quote);
  if (isShell) {
    const [, mark, end] = [...before.matchAll(/(?<!<)<<-? *(['"]?)(\w+)/g)].at(-1) ?? [];
    const isInDocument = end !== undefined && !new RegExp(`^\\s*${end}\\s*$`, 'm').test(before);
    if (isInDocument) return mark ? undefined : [`\${${name}}`, 0];
    return isWhole || quote === ''
      ? [`"$${name}"`, isWhole ? 1 : 0]
      : [quote === '"' ? `\${${name}}` : `'"$${name}"'`, 0];
  }
  const variable = `process.env.${name}`;
  if (quote === '') return [`JSON.parse(${variable})`, 0];
  if (isWhole) return [variable, 1];
  return [quote === '`' ? `\${${variable}}` : `${quote} + ${variable} + ${quote}`, 0];
}

/** Hands the reply to the script in a variable, which no shell or interpreter reads as code. */
export function passThroughEnvironment({ step, place, pasted = [] }: Outlet): Remedy | undefined {
  const isShell = step.action === '';
  if (pasted.length === 0 || (isShell && !/^(?:|(?:ba)?sh\b.*)$/.test(runSetting(step, 'shell')))) return undefined;
  const { file } = place.document;
  const { start, end } = place.range();
  const script = file.text.slice(start, end);
  const edits: TextEdit[] = [];
  const variables: [string, string][] = [];
  for (const [index, expression] of [...new Set(pasted)].entries()) {
    const name = index === 0 ? 'LLM_REPLY' : `LLM_REPLY_${index + 1}`;
    variables.push([name, expression]);
    for (let at = script.indexOf(expression); at >= 0; at = script.indexOf(expression, at + 1)) {
      const before = script.slice(0, at).replace(/\$\{\{.*?\}\}/g, '_');
      const found = reference(name, before, script.slice(at + expression.length), isShell);
      if (!found) return undefined;
      const [text, quotes] = found;
      edits.push({ file: file.path, start: start + at - quotes, end: start + at + expression.length + quotes, text });
    }
  }
  const added = edits.length > 0 ? setKeys(step.place.child('env'), variables) : undefined;
  return (
    added && {
      kind: 'escape',
      summary: 'Pass the reply through `env:`, so that the script reads it as data.',
      edits: [...added, ...edits],
    }
  );
}
