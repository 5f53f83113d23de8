import { readFileSync } from 'node:fs';

export const LABELS = ['untrusted', 'private', 'egress', 'state'];

/** Each server of a fixture, as a list of tools with their marks. */
export function terseServers(file) {
  const [, ...blocks] = readFileSync(new URL(`fixtures/${file}`, import.meta.url), 'utf8').split(/^\[\w+\]$/m);
  return blocks.map((block) =>
    [...block.matchAll(/^(\S{4}) ([^(]+)\((.*?)\) (.*)$/gm)].map(([, marks, name, keys, description]) => ({
      marks,
      name,
      description,
      inputSchema: {
        properties: Object.fromEntries(
          keys
            .split(',')
            .filter(Boolean)
            .map((key) => [key, {}]),
        ),
      },
    })),
  );
}
