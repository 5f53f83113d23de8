import { load } from 'js-yaml';
import { parseModel } from '../../core/model/parse.ts';
import type { Model } from '../../core/model/schema.ts';
import secure from './secure.yaml?raw';
import vulnerable from './vulnerable.yaml?raw';

export const MODEL_FILES = { secure, vulnerable };
export type Mode = keyof typeof MODEL_FILES;

const parsed: Partial<Record<Mode, Model>> = {};

export function modelOf(mode: Mode): Model {
  parsed[mode] ??= parseModel(load(MODEL_FILES[mode]));
  return parsed[mode];
}

export function allowlist(control: 'mail_domains' | 'fetch_hosts' | 'link_hosts'): string[] {
  return (modelOf('secure').controls[control]?.allow ?? []).map((entry) =>
    typeof entry === 'string' ? entry : entry.to,
  );
}
