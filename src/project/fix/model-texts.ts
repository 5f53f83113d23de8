import { appendTo } from '../../core/collections.ts';
import { plainCopy } from '../../core/fix/draft.ts';
import type { Change } from '../../core/fix/plan.ts';
import type { Detail } from '../../core/model/details.ts';
import { emptyModel } from '../../core/model/references.ts';
import { renameIds } from '../../core/model/rename.ts';
import type { Model } from '../../core/model/schema.ts';
import { FORMAT_VERSION, SECTIONS } from '../../core/model/vocabulary.ts';
import type { Folder } from '../../files/folder.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { formatOf } from '../../scan/model-file/names.ts';
import { DeclaredModel } from '../../scan/model-file/read.ts';
import { TO_DO_LIST } from '../check/planned.ts';
import { editedFolder, type Texts } from '../edit/folders.ts';
import { yamlComment, yamlDocument } from '../edit/render.ts';
import { dataOf, rewrite } from '../edit/rewrite.ts';
import type { ProjectPlan } from './plan-project.ts';

type Data = Record<string, unknown>;

/** The data with the elements and settings of a model laid over it. */
function overlay(data: Data, model: Model): Data {
  const merged = { ...model, ...data, accept: model.accept ?? data.accept, exclude: model.exclude ?? data.exclude };
  const sections = SECTIONS.map((section) => {
    const isUsed = Object.keys(model[section]).length > 0;
    return [section, isUsed ? { ...(data[section] as object), ...model[section] } : data[section]];
  });
  return plainCopy({ ...merged, ...Object.fromEntries(sections) });
}

function withToDoList(path: string, text: string, changes: readonly Change[]): string {
  if (changes.length === 0 || formatOf({ path, text }) === 'json') return text;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = [TO_DO_LIST, ...changes.map(({ summary }) => `- ${summary}`)].map(
    (line) => yamlComment(line) + newline,
  );
  // No blank line comes first, as a block scalar at the end of the file could take it in.
  return text + (text.endsWith('\n') ? '' : newline) + lines.join('');
}

/** The model files that a plan changes. Each element stays in its file, and a new one goes beside what it serves. */
export function modelTexts({ project, model, changes }: ProjectPlan): Texts {
  const places = new Map<string, Detail | undefined>();
  const changesByFile = new Map<string, Change[]>();
  for (const change of changes.filter(({ discovered }) => !discovered)) {
    const detail = project.details.get(change.in ?? change.target);
    for (const id of change.adds) places.set(id, detail);
    appendTo(changesByFile, detail?.span?.file ?? '', change);
  }
  const parts = new Map<string, { scope: string; elements: Model }>();
  for (const section of SECTIONS) {
    for (const id in model[section]) {
      if (model[section][id] === project.model[section][id]) continue;
      const { span, discoveredBy, scope = '' } = project.details.get(id) ?? places.get(id) ?? {};
      if (!span || discoveredBy) continue;
      const part = parts.get(span.file) ?? { scope, elements: emptyModel() };
      part.elements[section][id] = model[section][id] as never;
      parts.set(span.file, part);
    }
  }
  return new Map(
    [...parts].map(([path, { scope, elements }]) => {
      const file = project.read(path) as SourceFile;
      const data = dataOf(file) as Data;
      const local = scope ? renameIds(elements, (id) => id.slice(scope.length)) : elements;
      // An included file need not state the version, and gains nothing but elements.
      const { edgecut, ...wanted } = overlay(data, local);
      const text = rewrite(file, 'edgecut' in data ? { edgecut, ...wanted } : wanted);
      return [path, withToDoList(path, text, changesByFile.get(path) ?? [])];
    }),
  );
}

const serialise = (path: string, data: Data): string =>
  formatOf({ path }) === 'json' ? `${JSON.stringify(data, null, 2)}\n` : yamlDocument(data);

/** The fixed model as one file, to be saved anywhere as `outputPath`: what it included is joined to it. */
export function standaloneModel(plan: ProjectPlan, folder: Folder, outputPath: string): string {
  const { modelFile } = plan.project;
  if (modelFile === undefined)
    return withToDoList(
      outputPath,
      serialise(outputPath, overlay({ edgecut: FORMAT_VERSION }, plan.model)),
      plan.changes,
    );
  const { model, documents } = new DeclaredModel(editedFolder(folder, modelTexts(plan)), modelFile);
  const { file, value } = documents[0] as (typeof documents)[0];
  const { include, ...data } = value as Data;
  const written = plan.changes.filter(({ discovered }) => !discovered);
  if (formatOf({ path: outputPath }) !== formatOf(file))
    return withToDoList(outputPath, serialise(outputPath, overlay(data, model)), written);
  if (include === undefined) return file.text;
  const fromParts = written.filter(
    (change) => plan.project.details.get(change.in ?? change.target)?.span?.file !== modelFile,
  );
  return withToDoList(outputPath, rewrite(file, overlay(data, model)), fromParts);
}
