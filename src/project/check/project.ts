import type { Problem } from '../../core/errors.ts';
import type { System } from '../../core/model/details.ts';
import type { SourceFile } from '../../scan/files/source-file.ts';

/** Everything that was read from a target, as one graph. */
export interface Project extends System {
  /** The main model file, if there is one. */
  modelFile?: string;
  /** The scanned folder as a path from the working directory, if it lies below that. */
  pathPrefix?: string;
  files: string[];
  assumptions: string[];
  skipped: { file: string; reason: string }[];
  problems: Problem[];
  /** Reads a file by the path that spans and findings give. */
  read(path: string): SourceFile | undefined;
}
