import type { Plugin } from 'rolldown';

/**
 * On Node 20, `{ ...defaults, more }` gives each object a hidden class of its own. js-yaml makes its state so, and then
 * every access in the parser misses V8's caches, for each file anew. Naming the usual prototype first avoids that.
 */
export function stableShapes(): Plugin {
  return {
    name: 'stable-shapes',
    transform: {
      filter: { id: /[/\\]node_modules[/\\]js-yaml[/\\]/ },
      handler: (code) => code.replace(/const state = \{(?=\s*\.\.\.)/g, '$& __proto__: Object.prototype,'),
    },
  };
}
