import { remembered } from '../../core/collections.ts';
import { ancestorsOf, type ConfigName, joinPath, parentOf, type Repository } from './repository.ts';
import { resolveImport } from './resolve.ts';

const CONFIG_FILE = /\.(?:ya?ml|json|toml|ini|cfg)$/;
const NOT_SETTINGS = /lock|^package\.json$|^tsconfig|^edgecut\./;
const DOTTED_NAME = /(?<![\w./-])([a-z_]\w*(?:\.[a-z_]\w*){0,10})[:.]([A-Za-z_]\w*)(?![\w./-])/g;

/** The Python definitions that the config files around a file name, as `module:name` or `module.name`. */
export function namesInConfigs(repository: Repository, importer: string): ConfigName[] {
  return remembered(repository.configNames, parentOf(importer), () => search(repository, importer));
}

function search(repository: Repository, importer: string): ConfigName[] {
  const folders = ancestorsOf(importer).flatMap((folder) => [
    folder,
    joinPath(folder, 'config'),
    joinPath(folder, 'configs'),
  ]);
  const configs = folders.flatMap((folder) =>
    [...repository.list(folder).keys()]
      .filter((name) => CONFIG_FILE.test(name) && !NOT_SETTINGS.test(name))
      .map((name) => joinPath(folder, name)),
  );
  const mentions = configs.flatMap((config) => [...(repository.read(config)?.text.matchAll(DOTTED_NAME) ?? [])]);
  const found = new Map<string, ConfigName>();
  for (const [, module = '', name = ''] of mentions) {
    const path = resolveImport(repository, importer, 'python', module, name);
    if (path && repository.mayExport(path, name)) found.set(`${path}:${name}`, { path, name });
  }
  return [...found.values()];
}
