import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listPaths } from '../../src/core/analysis/paths.ts';
import { analyze, InputError, parseModel } from '../../src/index.ts';
import { randomModel } from '../fix/random-model.ts';
import { referenceAnalysis } from './reference.ts';

const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values);
const numRuns = Number(process.env.FUZZ_RUNS ?? 1500);

/** The planner's models, with the fields that they leave out. */
const richModel = fc
  .tuple(
    randomModel,
    fc.record({
      assumed: maybe(true, ['write']),
      consequence: maybe('low', 'critical'),
      effects: maybe('unknown', ['spend'], ['pay']),
    }),
    fc.record({
      kind: maybe('dns', 'sql', 'link-preview'),
      consequence: maybe('low', 'critical'),
      effects: maybe(['send'], ['mislead']),
    }),
    fc.record({ consequence: maybe('low', 'moderate') }),
  )
  .map(([model, ...extras]) => {
    const [tool, sink, secret] = JSON.parse(JSON.stringify(extras));
    Object.assign(model.tools.t1, tool);
    Object.assign(model.sinks.page, sink);
    Object.assign(model.secrets.key, secret);
    return parseModel({ ...model, accept: [] });
  });

test('the analysis agrees with a slow, obvious version of itself', () => {
  fc.assert(
    fc.property(richModel, (model) => {
      const { findings, sessions } = analyze(model);
      expect({
        findings: Object.fromEntries(
          findings.map(({ id, severity, status, certainty }) => [id, `${severity} ${status} ${certainty}`]),
        ),
        letters: Object.fromEntries(sessions.map(({ id, letters }) => [id, letters])),
      }).toEqual(referenceAnalysis(model));
    }),
    { numRuns },
  );
});

const EDGES = {
  context: ['web', 'mail', 'key', 'memory', 'settings', 'note', 's1', 's3'],
  tools: ['t1', 't2', 't3'],
  output: ['page', 'panel', 'memory', 'settings', 'note'],
  delegates: ['s1', 's2', 's3'],
  uses: ['server'],
};
const edge = fc.constantFrom(...Object.entries(EDGES).flatMap(([field, ids]) => ids.map((id) => [field, id])));

test('adding an edge never improves a verdict', () => {
  const rank = (model) => ['pass', 'review', 'fail'].indexOf(analyze(model).verdict);
  fc.assert(
    fc.property(richModel, fc.constantFrom('s1', 's2', 's3'), edge, (model, session, [field, id]) => {
      const larger = structuredClone(model);
      larger.sessions[session][field] = [...(larger.sessions[session][field] ?? []), id];
      expect(rank(parseModel(larger))).toBeGreaterThanOrEqual(rank(model));
    }),
    { numRuns },
  );
});

test('the witness of an injection is among the listed paths, and none from its origin is shorter', () => {
  fc.assert(
    fc.property(richModel, (model) => {
      const plain = { ...model, controls: {} };
      for (const { rule, path, session, element } of analyze(plain).findings) {
        if (rule !== 'injection' || model.tools.t1.assumed) continue;
        const { paths } = listPaths(plain, { from: new Set([path[0]]), to: new Set([session]), limit: 1e6 });
        const listed = paths
          .filter((each) => each.carries === 'untrusted text' && each.path.at(-1) === element)
          .map((each) => each.path);
        const stepsTo = (route) => route.lastIndexOf(session);
        expect(listed.map((route) => route.slice(0, stepsTo(route)))).toContainEqual(path.slice(0, stepsTo(path)));
        expect(Math.min(...listed.map(stepsTo))).toBe(stepsTo(path));
      }
    }),
    { numRuns: numRuns / 10 },
  );
});

test('a model with any value in any field is either refused with an InputError or analysed', () => {
  fc.assert(
    fc.property(
      randomModel,
      fc.array(fc.nat(), { minLength: 1, maxLength: 4 }),
      fc.jsonValue({ maxDepth: 2 }),
      (model, steps, junk) => {
        let [holder, key] = [{ model }, 'model'];
        const root = holder;
        for (const step of steps) {
          const keys = typeof holder[key] === 'object' ? Object.keys(holder[key]) : [];
          if (keys.length > 0) [holder, key] = [holder[key], keys[step % keys.length]];
        }
        holder[key] = junk;
        try {
          expect(analyze(parseModel(root.model)).schemaVersion).toBe(1);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        }
      },
    ),
    { numRuns },
  );
});
