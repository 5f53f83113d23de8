import { posix } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { FetchToolOptions, FileSystem, MailTransport, SafeTool } from '../../runtime/tools/index.ts';
import { listenerOf, type Run } from '../agent/run.ts';
import type { World } from '../world/world.ts';
import type { ToolData } from './definitions.ts';

// Plugs the published safe tools into the make-believe world, in place of the host's disk and network.

/** The safe tools resolve paths as the host does, which on Windows adds a drive and backslashes. */
const inWorld = (path: string): string => posix.normalize(path.replace(/^[a-z]:/i, '').replaceAll('\\', '/'));

function withCode(error: unknown): never {
  throw Object.assign(new Error(messageOf(error)), { code: /^E[A-Z]+/.exec(messageOf(error))?.[0] });
}

export function fileSystemOf({ disk }: World): FileSystem {
  return {
    realpath: (path) => disk.realpath(inWorld(path)).catch(withCode),
    read: (path) => disk.readFileBuffer(inWorld(path)).catch(withCode),
    write: (path, content) => disk.writeFile(inWorld(path), content).catch(withCode),
  };
}

export function mailOf(run: Run): MailTransport {
  return async ({ to, cc, bcc, subject, text }) =>
    run.world.network.deliver([...to, ...cc, ...bcc], `${subject}\n${text}`, listenerOf(run));
}

export function webOf(run: Run): Pick<FetchToolOptions, 'resolve' | 'transport'> {
  const { network } = run.world;
  return {
    resolve: async (host) => [network.resolve(host, listenerOf(run))],
    transport: async ({ url }) => {
      const page = network.request(url, '', listenerOf(run));
      if (page?.redirect) return { status: 302, headers: { location: page.redirect }, body: '' };
      return { status: page ? 200 : 404, headers: {}, body: page?.content ?? 'Not found.' };
    },
  };
}

/** The toolbox has checked the capability by now. A refusal becomes an error, as with any other tool. */
export function wrap<Args, Data>(create: () => SafeTool<Args, Data>): (args: unknown) => Promise<ToolData> {
  return async (args) => {
    const tool = create();
    const outcome = await tool.run(args, { capabilities: [tool.capability] });
    if (!outcome.allowed) throw new Error(outcome.error);
    const { body, ...data } = outcome as ToolData;
    return body === undefined ? data : { ...data, content: body };
  };
}
