import type { Document } from './document.ts';
import { parseFullYaml } from './full-yaml.ts';
import { parseSimpleYaml } from './simple-yaml.ts';
import type { SourceFile } from './source-file.ts';

/** Parses one YAML 1.2 document, with anchors and merge keys. An empty file gives `undefined`. Throws `InputError`. */
export const parseYaml = (file: SourceFile): Document => parseSimpleYaml(file) ?? parseFullYaml(file);
