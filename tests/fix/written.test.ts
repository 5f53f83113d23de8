import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { plainCopy } from '../../src/core/fix/draft.ts';
import { parseModel } from '../../src/core/model/parse.ts';
import { renameIds } from '../../src/core/model/rename.ts';
import { SECTIONS } from '../../src/core/model/vocabulary.ts';
import { loadProject } from '../../src/project/check/load.ts';
import { editedFolder } from '../../src/project/edit/folders.ts';
import { modelTexts } from '../../src/project/fix/model-texts.ts';
import { planProject } from '../../src/project/fix/plan-project.ts';
import { renderPlans } from '../../src/report/terminal/plans.ts';
import { randomModel } from './random-model.ts';

const NAMINGS = [
  (id) => id,
  (id) => `<script>\`|"'\n\u001b[2J#: ${id}`,
  (id) => ({ s1: 'constructor', s2: 'true', t1: '7', web: 'a, b]', key: '- é😀' })[id] ?? id,
];
const withNotes = (text) => text.replace(/[:}\]]$/gm, (end, at) => `${end} # note ${at}`);
const LAYOUTS = [
  ['m.yaml', (data) => withNotes(dump(data, { lineWidth: -1, forceQuotes: true }))],
  ['m.yaml', (data) => withNotes(dump(data, { flowLevel: 2, indent: 4, forceQuotes: true })).replaceAll('\n', '\r\n')],
  ['m.json', (data) => JSON.stringify(data, null, 2)],
];

const load = (file, text) => {
  const target = { file, folder: editedFolder({ list: () => [], read: () => undefined }, new Map([[file, text]])) };
  return loadProject(target).then((project) => ({ target, project }));
};

test('a written plan reads back as the model that was proved, with its comments, whatever the ids hold', async () => {
  await fc.assert(
    fc.asyncProperty(
      randomModel,
      fc.constantFrom(...NAMINGS),
      fc.constantFrom(...LAYOUTS),
      async (data, rename, [file, layout]) => {
        const before = layout(plainCopy(renameIds(parseModel(data), rename)));
        const { target, project } = await load(file, before);
        expect(project.problems).toEqual([]);
        for (const plan of await planProject(target, project, 'high')) {
          const after = modelTexts(plan).get(file) ?? before;
          const { model } = (await load(file, after)).project;
          for (const section of SECTIONS) expect(plainCopy(model[section])).toEqual(plainCopy(plan.model[section]));
          expect(after.match(/# note \d+/g)).toEqual(before.match(/# note \d+/g));
          const shown = { ...plan, diff: '' };
          expect(renderPlans([shown], shown, false, '')).not.toContain('\u001b');
        }
      },
    ),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 30) },
  );
}, 600_000);
