import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, usageError } from '../../core/errors.ts';
import type { System } from '../../core/model/details.ts';
import { emptyModel } from '../../core/model/references.ts';
import type { Model } from '../../core/model/schema.ts';
import { didYouMean } from '../../core/spelling.ts';
import { DiskFolder } from '../../files/disk-folder.ts';
import { NO_PACKS, type Packs } from '../../knowledge/packs/section.ts';
import { joinDeclared } from '../../project/check/join.ts';
import { Facts } from '../../scan/facts.ts';
import { MODEL_FILE_NAMES } from '../../scan/model-file/names.ts';
import { DeclaredModel } from '../../scan/model-file/read.ts';
import { withStrictestOf } from './strictest.ts';

export interface ModelOptions {
  model?: string;
  session?: string;
  /** The session that is meant where none is named. */
  usual?: string;
}

/** A model, and the one session of it that is enforced. */
export interface GuardedModel {
  kind: 'gateway' | 'hook' | 'proxy';
  model: Model;
  session: string;
  /** A hand-written session says which tools there are, so any other is unknown, whatever its server calls it. */
  listsTools: boolean;
  /** The id of the tool that each name stands for. */
  toolIds: Map<string, string>;
  /** The main file first. Empty when there is no model file. */
  files: string[];
  packs: Packs;
}

/** While a sandboxed command runs, something empty stands in for each protected file that does not exist. */
function isPresent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && stats.size > 0);
}

function findModelFile(project: string, named: string | undefined): string | undefined {
  if (named !== undefined && !existsSync(named)) throw usageError(`There is no threat model \`${resolve(named)}\`.`);
  const found = named ? [named] : MODEL_FILE_NAMES.map((name) => join(project, name)).filter(isPresent);
  if (found.length > 1) throw usageError(`${found.join(' and ')} are both threat models. Name one with --model.`);
  return found[0] && realpathSync(found[0]);
}

/** A model that stands alone is read alone. One that `init` wrote speaks of discovered elements, and needs a scan. */
async function readSystem(folder: DiskFolder, declared: DeclaredModel, name: string): Promise<System> {
  try {
    return joinDeclared(declared, new Facts());
  } catch (error) {
    if (declared.problems.length > 0 || !MODEL_FILE_NAMES.includes(name)) throw error;
    const project = await (await import('../../project/check/load.ts')).loadProject({ folder });
    const own = new Set(declared.documents.map(({ file }) => file.path));
    const problems = project.problems.filter(({ span }) => !span || own.has(span.file));
    if (problems.length > 0) throw new InputError(problems);
    return project;
  }
}

/** The one session that is meant, or else all that could be. */
function candidateSessions({ model, details }: System, kind: GuardedModel['kind'], options: ModelOptions): string[] {
  const { session: named, usual = kind } = options;
  const all = Object.keys(model.sessions).filter((id) => !details.get(id)?.scope);
  if (named !== undefined && !all.includes(named))
    throw usageError(`The threat model has no session \`${named}\`.${didYouMean(named, all)}`);
  const chosen = named ?? all.find((id) => id === usual) ?? all.find((id) => `${id}/${kind}-guard` in model.controls);
  if (chosen !== undefined) return [chosen];
  const written = all.filter((id) => !details.get(id)?.discoveredBy);
  const inCode = all.filter((id) => ['source', 'recordings'].includes(details.get(id)?.discoveredBy ?? ''));
  if (kind === 'proxy' && written.length === 0) return inCode;
  // A gateway can refuse to start. A hook could only block every call, in a repository whose model is about its product.
  if (written.length <= 1 || kind === 'hook') return written;
  throw usageError(
    `The threat model has several sessions: ${written.join(', ')}. Name one with --session, or call it \`${usual}\`.`,
  );
}

/** A discovered tool counts only where the model file speaks of it, since labels made at run time are fresher. */
function toolIdsOf({ model, details }: System, kind: GuardedModel['kind'], session: string): Map<string, string> {
  const controlled = new Set(Object.values(model.controls).flatMap(({ on }) => on));
  const ids = new Map<string, string>();
  for (const id of model.sessions[session]?.tools ?? []) {
    const { discoveredBy, corrected, name = id } = details.get(id) ?? {};
    // The proxy sees a function's name and description, and the scan has read its code.
    const isRead = kind === 'proxy' && discoveredBy === 'source';
    if (discoveredBy && (isRead || corrected || controlled.has(id) || model.runtime?.budgets?.tools?.[id]))
      ids.set(kind === 'gateway' ? name.replace(/^mcp__.+?__/, '') : name, id);
  }
  for (const id of Object.keys(model.tools)) if (!details.get(id)?.discoveredBy) ids.set(id, id);
  return ids;
}

/** Throws `InputError`. With no model file, every tool gets its labels from the catalogue or by inference. */
export async function loadModel(
  kind: GuardedModel['kind'],
  project: string,
  options: ModelOptions,
): Promise<GuardedModel> {
  const path = findModelFile(project, options.model);
  let system: System = { model: emptyModel(), details: new Map() };
  let files: string[] = [];
  let packs = NO_PACKS;
  if (path) {
    const folder = new DiskFolder(dirname(path));
    const declared = new DeclaredModel(folder, basename(path));
    system = await readSystem(folder, declared, basename(path));
    const read = [...declared.documents.map(({ file }) => file), ...declared.packFiles];
    files = read.map((file) => join(dirname(path), file.path));
    if (declared.packFiles.length > 0) {
      packs = declared.packFiles.map((await import('../../knowledge/packs/read.ts')).readPack);
      (await import('../../knowledge/hosts/shared.ts')).markSharedHosts(system.model, packs);
    }
  }
  const { details } = system;
  const isWritten = (id: string): boolean => !details.get(id)?.discoveredBy;
  const candidates = candidateSessions(system, kind, options);
  const chosen = candidates.length === 1 ? candidates[0] : undefined;
  const session = chosen ?? `edgecut-${kind}`;
  let model: Model = {
    ...system.model,
    // Discovered controls are the client's own prompts, and this guard itself.
    controls: Object.fromEntries(Object.entries(system.model.controls).filter(([id]) => isWritten(id))),
    sessions: { [session]: { tools: Object.keys(system.model.tools).filter(isWritten) }, ...system.model.sessions },
  };
  if (candidates.length > 1) model = withStrictestOf(candidates, session, model);
  const listsTools = kind !== 'hook' && chosen !== undefined && isWritten(chosen);
  return { kind, model, session, listsTools, files, packs, toolIds: toolIdsOf({ model, details }, kind, session) };
}
