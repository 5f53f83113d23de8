import { Library } from '../calls/pointees.ts';
import { argumentOf, nameOf, type Value } from '../flow/graph.ts';
import type { Program } from '../program.ts';
import { GUESSED } from './marks.ts';

const RENDERS = /^(?:render_template|render|render_to_string|TemplateResponse)$/;
/** Jinja's and Django's `|safe`, EJS's `<%-` and Handlebars' triple braces. */
const UNESCAPED = /\{\{-?\s*([\w.]+)[^{}]{0,100}?\|\s*safe\b|<%-\s*([\w.]+)\s*-?%>|\{\{\{\s*([\w.]+)\s*\}\}\}/g;
const LOOP = /\{%-?\s*for\s+(\w+)\s+in\s+([\w.]+)/g;
const TEMPLATE_FOLDERS = ['templates', 'views'];
const ENDINGS = ['', '.ejs', '.hbs', '.handlebars'];

/** The variables that a template shows with no escaping, each with the fields that are taken from it. */
function unescapedIn(template: string): string[][] {
  const lists = new Map([...template.matchAll(LOOP)].map(([, item, list = '']) => [item, list.split('.')]));
  return [...template.matchAll(UNESCAPED)].map(([, ...groups]) => {
    const [first = '', ...fields] = (groups.find(Boolean) as string).split('.');
    return [...(lists.get(first) ?? [first]), ...fields];
  });
}

/** Makes a sink of each value that a call gives to a server's template which shows it unescaped. */
export function addTemplateSinks({ constants, sinks, sources }: Program, call: Value): void {
  if (!RENDERS.test(nameOf(call.first))) return;
  const { repository } = sources;
  const names = [0, 1, 'name'].flatMap((which) => constants.of(argumentOf(call, which)));
  const paths = names
    .filter((name) => /^\w[\w./-]*$/.test(name))
    .flatMap((name) =>
      TEMPLATE_FOLDERS.flatMap((folder) => repository.nearest(call.module.file.path, folder, name, ENDINGS)),
    );
  for (const [variable = '', ...fields] of paths.flatMap((path) => unescapedIn(repository.text(path)))) {
    const operand = constants.option(call, variable) ?? constants.fieldsOf(argumentOf(call, 'context'), variable)[0];
    if (operand) sinks.add({ site: call, operand, fields, use: 'html', row: { kind: 'html' }, marks: 0 });
  }
}

/** Gradio shows what a handler returns in an `HTML` component as it is, so there any markup that the code builds is a page. */
export function addGradioSinks({ calls, graph, sinks }: Program): void {
  const isComponent = (call: Value): boolean =>
    graph.pointsTo.of(call.first).some((each) => each instanceof Library && each.library === 'gradio');
  if (!calls.some((call) => nameOf(call.first) === 'HTML' && isComponent(call))) return;
  for (const { language, markup } of graph.modules)
    for (const site of language === 'python' ? markup : [])
      for (const operand of site.inputs.filter(({ op }) => op !== 'constant' && op !== 'join'))
        sinks.add({ site, operand, fields: [], use: 'html', row: { kind: 'html', assumed: true }, marks: GUESSED });
}
