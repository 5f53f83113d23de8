import { assign, block, exported, type Node, name } from './ir.ts';
import type { Syntax } from './tree.ts';

export const unquoted = (node: Syntax | undefined): string => node?.text.replace(/^['"`]|['"`]$/g, '') ?? '';

function binding(local: string, at: number, from: string, imported?: string): Node {
  return assign(name(at, local), { op: 'import', at, from, name: imported, alias: local }, 'declare');
}

export function lowerImport(node: Syntax): Node {
  const required = node.ofType('import_require_clause')[0];
  const from = unquoted((required ?? node).field('source'));
  const clauses = (required ?? node.ofType('import_clause')[0])?.children ?? [];
  if (clauses.length === 0) return { op: 'import', at: node.at, from };
  const bindings = clauses.flatMap((clause) => {
    if (clause.type === 'identifier') return binding(clause.text, clause.at, from, required ? undefined : 'default');
    if (clause.type === 'namespace_import') return binding(clause.children[0]?.text ?? '', clause.at, from);
    return clause.ofType('import_specifier').map((specifier) => {
      const imported = unquoted(specifier.field('name'));
      return binding(specifier.field('alias')?.text ?? imported, specifier.at, from, imported);
    });
  });
  return block(node.at, bindings);
}

/** `export { a as b }`, with or without `from`, and `export * from`. */
export function lowerExportList(node: Syntax): Node {
  const from = node.field('source') && unquoted(node.field('source'));
  const [[clause], [namespace]] = [node.ofType('export_clause'), node.ofType('namespace_export')];
  if (from && namespace) return binding(exported(unquoted(namespace.children[0])), node.at, from);
  if (from && !clause) return { op: 'exportAll', at: node.at, from };
  const bindings = (clause?.children ?? []).flatMap((specifier) => {
    const local = unquoted(specifier.field('name'));
    const alias = unquoted(specifier.field('alias')) || local;
    if (from) return binding(exported(alias), specifier.at, from, local);
    return alias === local ? [] : assign(name(specifier.at, exported(alias)), name(specifier.at, local), 'declare');
  });
  return block(node.at, bindings);
}

const IN_FOLDER = /^(?:`(\.\.?\/(?:[\w.-]+\/)*)\$\{|['"](\.\.?\/(?:[\w.-]+\/)*)['"]\s*\+)/;
const BESIDE_FILE = /^(?:path\.)?(?:join|resolve)\(\s*__dirname\s*,([^()]{1,200})\)$/;

/** What is known of a specifier that is worked out at run time. `*` is any module of a folder, and `#` leads nowhere. */
export function computedSpecifier(code: string): string {
  const [, inTemplate, inString] = IN_FOLDER.exec(code) ?? [];
  if (inTemplate ?? inString) return `${inTemplate ?? inString}*`;
  const parts = BESIDE_FILE.exec(code)?.[1]?.split(',') ?? [];
  const names = parts.map((part) => /^\s*['"]([\w./-]+)['"]\s*$/.exec(part)?.[1] ?? '*');
  if (names.length === 0) return '#';
  return ['.', ...names.slice(0, names.indexOf('*') + 1 || undefined)].join('/');
}
