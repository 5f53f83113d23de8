// What a step takes from the steps and jobs before it, read from its text and from the scripts that it names.
import { escapeRegExp } from '../../../guards/escape.ts';
import type { Step } from '../runner/state.ts';
import { type Mapping, mapping, strings } from '../syntax/workflow.ts';
import { dataFilesIn, exportedTo, filesReadIn, usesProject } from './isolate/hand-over.ts';
import { kindOf, programOf, textOf } from './isolate/needs.ts';
import { codeOf } from './steps.ts';

export interface Reliance {
  /** As it follows "no longer has". */
  what: string;
  isMet: boolean;
  /** It is named in an expression, so it is a fault in a new step too. */
  isExact?: boolean;
  /** It may be there though no step says so, as a file that a tool writes. */
  mayBeLeft?: boolean;
}

export interface Standing {
  top: Mapping;
  job: Mapping;
  earlier: readonly Mapping[];
  /** Whether the edit added a job, by default this one. */
  isNewJob: (id?: string) => boolean;
  beside: Step;
}

const expressionsOf = (node: Mapping): string =>
  [node.if, ...(JSON.stringify(node).match(/\$\{\{.*?\}\}|"if":"[^"]*"/g) ?? [])].join('\n');

function references(node: Mapping, { top, job, earlier, isNewJob, beside }: Standing): Reliance[] {
  const isGiven = (context = '', id = '', output?: string): boolean => {
    if (context === 'steps') {
      const maker = earlier.find((step) => String(step.id).toLowerCase() === id.toLowerCase());
      // An empty `cache-hit` is a miss.
      return (
        !!maker && (!output || output === 'cache-hit' || 'uses' in maker || textOf(maker, beside).includes(output))
      );
    }
    const maker = mapping(mapping(top.jobs)[id]);
    const overwrites = 'strategy' in maker && isNewJob(id);
    const isOutput = !output || 'uses' in maker || (output in mapping(maker.outputs) && !overwrites);
    return strings(job.needs).includes(id) && isOutput;
  };
  const named = expressionsOf(node).matchAll(/(?<![\w.])(steps|needs)\.([\w-]+)(?:\.outputs\.([\w-]+))?/g);
  return [...named].flatMap(([whole, context, id, output]) => [
    { what: `\`${context}.${id}\``, isMet: isGiven(context, id), isExact: true },
    ...(output && isGiven(context, id)
      ? [{ what: `\`${whole}\``, isMet: isGiven(context, id, output), isExact: true }]
      : []),
  ]);
}

function variables(node: Mapping, { top, job, earlier, beside }: Standing): Reliance[] {
  const text = `${textOf(node, beside)} ${node.if}`;
  const exporting = earlier.map((step) => textOf(step, beside)).join('\n');
  const given = [
    ...[top, job, node].flatMap(({ env }) => Object.keys(mapping(env))),
    ...exportedTo(text, exporting, /./),
  ];
  const read = text.matchAll(/(?:\$\{?|\benv\.|env\w*(?:\.get)?[([]["'])([A-Za-z_]\w+)/g);
  return [...read].map(([, name = '']) => ({
    what: `the variable \`${name}\``,
    isMet: given.includes(name) || new RegExp(`(?:^|[\\s;])${name}=`).test(codeOf(node)),
  }));
}

function files(node: Mapping, { earlier, isNewJob, beside }: Standing): Reliance[] {
  const text = textOf(node, beside);
  const making = earlier.map((step) => `${textOf(step, beside)} ${step['working-directory']}`).join('\n');
  const downloads = earlier.some((step) => kindOf(step, beside) === 'download' && !mapping(step.with).pattern);
  const read = filesReadIn(text);
  return [...new Set([...dataFilesIn(text), ...read])].flatMap((name) => {
    const base = escapeRegExp(name.replace(/.*[/}]/, ''));
    const writesFirst = new RegExp(`(?:[^>]>|\\btee|\\s-o|writeFile\\w*\\() *["'\`]?[\\w$\{}./-]*${base}`).test(text);
    if (writesFirst || /^\/(?:dev|proc|etc)\//.test(name)) return [];
    const isTracked = beside.job.run.repository.peek(name.replace(/^\.\//, '')) !== undefined;
    const isNamed = new RegExp(`(?<![\\w-])${base}`).test(making);
    const isMet = isTracked ? hasCheckout(earlier) : isNamed || downloads;
    const isRead = read.includes(name);
    return isTracked && !isRead
      ? []
      : { what: `the file \`${name}\``, isMet, mayBeLeft: isRead && !isNewJob() && earlier.length > 0 };
  });
}

const hasCheckout = (steps: readonly Mapping[]): boolean =>
  steps.some((step) => /checkout/.test(String(step.uses)) || /\b(?:git|gh repo) clone\b/.test(codeOf(step)));

const INSTALLS: [packages: string, installs: RegExp, uses: RegExp][] = [
  [
    "Python's packages",
    /\b(?:pip3?|poetry) install|\buv sync/,
    /^\s*(?:import|from) (?!(?:os|sys|json|re|subprocess|pathlib|urllib|datetime|time|typing|textwrap|base64|glob|__future__)\b)[\w.]+(?: import|\s*$|,)|\bpytest\b/m,
  ],
  [
    "Node's packages",
    /\b(?:npm|pnpm|yarn|bun) (?:ci|install|i)\b(?!.* (?:-g|--global))/,
    /^\s*(?:npm|pnpm|yarn|bun) (?:run|test|build|exec)\b|(?:require\(|from )["'](?!node:|\.|(?:fs|path|os|https?|child_process|crypto|util|url)["'/])[@\w]/m,
  ],
];

function machine(node: Mapping, { top, job, earlier, isNewJob, beside }: Standing): Reliance[] {
  const code = programOf(node, beside);
  const done = [...earlier, node].map((step) => programOf(step, beside)).join('\n');
  const folder = [node, mapping(job.defaults).run, mapping(top.defaults).run]
    .map((holder) => mapping(holder)['working-directory'])
    .find(Boolean);
  const followsAgent = strings(job.needs).includes(String(beside.place.path[1]));
  const needsCheckout = usesProject(node) || ('run' in node && folder !== undefined && folder !== '.');
  return [
    ...(needsCheckout ? [{ what: 'a checkout', isMet: hasCheckout(earlier) }] : []),
    ...(/\bgit (?:diff|status|log)\b/.test(code)
      ? [{ what: 'the changes that earlier steps made', isMet: !isNewJob() || !followsAgent }]
      : []),
    ...INSTALLS.flatMap(([what, installs, uses]) => (uses.test(code) ? { what, isMet: installs.test(done) } : [])),
  ];
}

export const reliancesOf = (node: Mapping, standing: Standing): Reliance[] => [
  ...references(node, standing),
  ...('run' in node || 'uses' in node ? [variables, files, machine].flatMap((each) => each(node, standing)) : []),
];
