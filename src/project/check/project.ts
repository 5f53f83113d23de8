import type { Problem } from '../../core/errors.ts';
import type { System } from '../../core/model/details.ts';
import type { Model } from '../../core/model/schema.ts';
import type { Warning } from '../../core/report.ts';
import type { SourceFile } from '../../files/source-file.ts';
import type { Packs } from '../../knowledge/packs/section.ts';

/** Everything that was read from a target, as one graph. */
export interface Project extends System {
  /** The main model file, if there is one. */
  modelFile?: string;
  /** The scanned folder as a path from the working directory, if it lies below that. */
  pathPrefix?: string;
  /** What each main model file, a subproject's too, says about the scan itself. */
  settings: (Pick<Model, 'exclude' | 'repository'> & { file: string; packs: Packs })[];
  /** The knowledge packs that the main model file adds. */
  packs: Packs;
  files: string[];
  assumptions: string[];
  skipped: { file: string; reason: string }[];
  /** The paths in examples, tests and dependencies that the product imports or starts. */
  used: string[];
  warnings: Warning[];
  problems: Problem[];
  /** Reads a file by the path that spans and findings give. */
  read(path: string): SourceFile | undefined;
}

/** A file that cannot be read is there all the same, and has no text. */
export function textOf(project: Pick<Project, 'read'>, file: string): string | undefined {
  try {
    return project.read(file)?.text;
  } catch {
    return '';
  }
}

export const hasFile = (project: Pick<Project, 'read'>, file: string): boolean => textOf(project, file) !== undefined;
