import { remembered } from '../../core/collections.ts';
import type { CheckReport } from '../../core/report.ts';
import { SourceFile } from '../../files/source-file.ts';
import { redact } from '../../report/redact.ts';
import type { View } from '../../report/view.ts';
import { type Project, textOf } from './project.ts';

// Client configs and n8n exports hold credentials of every shape, often all on one line, so they are never quoted.
const UNQUOTABLE = new Set<string | undefined>(['configs', 'n8n']);
const MAX_EXCERPT = 200;

export function viewOf({ model, details, read, pathPrefix = '' }: Project, report: CheckReport): View {
  const files = new Map<string, SourceFile>();
  const closed = new Set(
    [...details.values()].map(({ span, discoveredBy }) => UNQUOTABLE.has(discoveredBy) && span?.file),
  );
  return {
    model,
    details,
    report,
    pathPrefix,
    findings: new Map(report.findings.map((finding) => [finding.id, finding])),
    excerpt({ file, line, column = 1 }) {
      if (closed.has(file) && !/\.(?:py|[cm]?[jt]sx?)$/.test(file)) return undefined;
      // The whole file is redacted, since a credential may be told by what stands on the lines around it.
      const source = remembered(files, file, () => new SourceFile(file, redact(textOf({ read }, file) ?? '')));
      const own = source.line(line);
      // A line that only opens a call or an object says little without the next.
      const isOpening = /^\s*(?:return |await )?[\w.]*[([{]+\s*$/.test(own);
      const text = isOpening ? `${own.trimEnd()} ${source.line(line + 1).trim()}` : own;
      const start = text.length > MAX_EXCERPT ? column - 1 : 0;
      return text.slice(start, start + MAX_EXCERPT).trim() || undefined;
    },
  };
}
