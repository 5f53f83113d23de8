import { ancestorsOf, joinPath, parentOf, type Repository } from './repository.ts';

// A file of one of these names beside the importer is nearly always a wrapper that imports the real one.
const STANDARD =
  /^(?:os|sys|re|io|base64|shlex|pathlib|queue|socket|json|typing|types|asyncio|logging|subprocess|email|http|requests|httpx|pydantic)$/;

function moduleAt(repository: Repository, base: string, dotted: string): string | undefined {
  const path = joinPath(base, ...dotted.split('.'));
  const candidates = [joinPath(path, '__init__.py'), ...(dotted ? [`${path}.py`] : [])];
  return candidates.find((candidate) => repository.hasFile(candidate));
}

/** `agents` is both the OpenAI SDK and a common name for a project's own package. */
function isOwnAgents(repository: Repository, path: string, from: string, name: string | undefined): boolean {
  if (
    ancestorsOf(path).some((folder) => /(?:^|\/)agents$/.test(folder) && repository.hasFile(`${folder}/run_context.py`))
  )
    return false;
  if (from !== 'agents' || name === '*') return true;
  if (name === undefined) return false;
  const text = (repository.read(path)?.text ?? '').replace(/^from agents import (?:\([^)]*\)|.*)/gm, '');
  const defines = new RegExp(`^(?:(?:async )?def |class |from .*\\b| +)?${name}\\b(?:,|\\s*$|\\s*[=:(])`, 'm').test(
    text,
  );
  return defines || text.includes('import *') || moduleAt(repository, parentOf(path), name) !== undefined;
}

/** The file of a Python module. The search path is not known, so each folder above the importer is tried as a root. */
export function resolvePython(
  repository: Repository,
  importer: string,
  from: string,
  name?: string,
): string | undefined {
  const dotted = from.replace(/^\.+/, '');
  const ancestors = ancestorsOf(importer);
  if (dotted !== from) {
    const base = ancestors[from.length - dotted.length - 1];
    return base === undefined ? undefined : moduleAt(repository, base, dotted);
  }
  const [top = ''] = dotted.split('.');
  if (STANDARD.test(top) || (top !== 'agents' && repository.isFramework(top))) return undefined;
  const elsewhere = repository.foldersNamed(top).filter((folder) => repository.hasFile(`${folder}/__init__.py`));
  const bases = ancestors.flatMap((folder) => [folder, joinPath(folder, 'src'), joinPath(folder, 'lib')]);
  if (elsewhere.length === 1 && top !== 'agents') bases.push(...elsewhere.map(parentOf));
  for (const base of bases) {
    const path = moduleAt(repository, base, dotted);
    if (path && path !== importer && (top !== 'agents' || isOwnAgents(repository, path, from, name))) return path;
  }
  // The parts of a namespace package are projects of their own.
  const parts = dotted === top || top === 'agents' ? [] : repository.foldersNamed(top).map(parentOf);
  const found = parts
    .filter((part) => repository.hasFile(joinPath(part, 'pyproject.toml')))
    .flatMap((part) => moduleAt(repository, part, dotted) ?? []);
  if (found.length === 1 && found[0] !== importer) return found[0];
  // The scanned folder may be the package itself.
  const inner = dotted.slice(top.length + 1);
  const isPackage = inner.includes('.') && repository.hasFile('__init__.py');
  return isPackage ? moduleAt(repository, '', inner) : undefined;
}
