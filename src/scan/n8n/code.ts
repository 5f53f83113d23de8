import { dottedName } from '../../code/flow/graph.ts';
import { Repository } from '../../code/modules/repository.ts';
import { Sources } from '../../code/modules/sources.ts';
import { Program } from '../../code/program.ts';
import { startParser } from '../../code/syntax/parser.ts';
import type { Use } from '../../code/taint/marks.ts';
import { type Fact, Solver } from '../../code/taint/solver.ts';
import { FlowRules } from '../../code/taint/transfer.ts';
import type { Owner } from '../../code/taint/visits.ts';
import { Witnesses } from '../../code/taint/witnesses.ts';
import { SourceFile } from '../../files/source-file.ts';
import { CodeKnowledge } from '../../knowledge/libraries/rows.ts';
import type { Packs } from '../../knowledge/packs/section.ts';
import { codeOf } from './expressions.ts';
import type { CodeReading, Node } from './workflow.ts';

/** The names under which n8n hands a node its items. */
const INPUT = /^(?:[$_](?:json|input|items?|binary|node|data|fromAI|query)?|items?|query)(?:$|[.(])|\.getInputData$/;
const VARIABLES = /^(?:[$_]env|process\.env|os\.environ|os\.getenv)\b/;
const UNREAD = 'send? write?';

/** Starts the taint engine, and gives a function that follows a code node's input to the calls that it reaches. */
export async function codeReader(packs: Packs): Promise<(node: Node) => CodeReading> {
  const parse = await startParser();
  const knowledge = new CodeKnowledge(packs);
  return (node) => {
    const isPython = /^python/.test(String(node.parameters.language));
    const file = new SourceFile(isPython ? 'node.py' : 'node.js', codeOf(node).replace(/^=/, ''));
    const sources = new Sources(new Repository({ list: () => [], read: () => file }, [], () => false), parse);
    sources.include([file.path]);
    const externals = sources.get(file.path)?.externals;
    // A pasted bundle is not analysed.
    if (!externals) return { always: [UNREAD], onInput: [], readsSettings: false };
    const program = new Program(sources, knowledge);
    const { calls, whole, sinks } = program;
    const solver = new Solver(new FlowRules(program, { stopsAt: () => false, judges: true }), whole, calls.length);
    const inputs = [
      ...externals.filter(({ op, text = '' }) => op === 'global' && INPUT.test(text)),
      ...calls.filter((call) => INPUT.test(dottedName(call.first))),
    ];
    const owner = { rank: 0 };
    const roots = inputs.map((value) => [solver.root(value, whole), owner] as [Fact, Owner]);
    solver.solve();
    const witnesses = new Witnesses(solver, () => undefined);
    const reached = (...uses: Use[]) => uses.flatMap((use) => witnesses.find(roots, use)).map(({ sink }) => sink);
    const all = calls.flatMap((call) => sinks.at(call));
    const requests = all.filter(({ use }) => use === 'fetch' || use === 'send');
    const named = externals.flatMap((value) => [value, ...value.uses]);
    return {
      always: [
        requests.length > 0 && 'untrusted',
        (sources.broken.size > 0 || solver.unfollowed.size > 0) && UNREAD,
      ].flatMap((traits) => traits || []),
      onInput: [
        reached('code', 'shell', 'program').length > 0 && 'exec private',
        reached('sql').length > 0 && 'private write delete',
        ...reached('file').map(({ row }) => (row.access === 'read' ? 'private' : 'write files')),
        requests.some(({ site }) => site.inputs.some((value) => solver.factsOf(value).length > 0)) && 'send',
      ].flatMap((traits) => traits || []),
      readsSettings:
        named.some((value) => VARIABLES.test(dottedName(value))) || all.some(({ row }) => row.access === 'read'),
    };
  };
}
