import { z } from 'zod';
import type { Run } from '../../agent/run.ts';
import { listPending, settleApproval } from '../../store/approvals.ts';
import { isToolName, TOOLS } from '../../tools/definitions.ts';
import { type ToolResult, Toolset, textOf } from '../../tools/toolset.ts';
import { MOST_DOCUMENT_LENGTH } from '../../world/setup.ts';
import { demand, fail, type Route, route } from '../route.ts';
import { stageOf, switches } from '../stage.ts';

async function execute(run: Run, tool: string, args: Record<string, unknown>): Promise<ToolResult> {
  const result = await new Toolset(run).execute(tool, args);
  const status = result.allowed ? 'ran' : 'refused';
  run.trace.calls.push({ tool, args, status, result: textOf(result) });
  run.audit('tool_execute', result.allowed ? 'info' : 'high', {
    tool,
    args,
    status,
    reason: result.allowed ? undefined : result.error,
  });
  return result;
}

function answerRoute(verb: 'approve' | 'refuse', summary: string): Route {
  return route({
    method: 'post',
    path: `/approvals/{id}/${verb}`,
    needs: 'rag:read',
    summary,
    staged: true,
    async handle(request) {
      const run = await stageOf(request);
      const approval = await settleApproval(run.space, run.caller, request.id, `${verb}d`);
      if (!approval) fail(404, 'No such approval is waiting for you. It may have been answered, or have expired.');
      const { id, tool, args, user, status, defences } = approval;
      run.audit(`approval_${status}`, 'warning', { approval_id: id, tool, asked_by: user });
      if (verb === 'refuse') return { id, status };
      // The stored arguments run, for the person who asked. The model has no further say.
      if (run.isDemo) run.trace.defences = defences;
      return {
        id,
        status,
        tool,
        result: await execute({ ...run, caller: { ...run.caller, user } }, tool, args),
        ...run.shown,
      };
    },
  });
}

export const toolRoutes = [
  route({
    method: 'post',
    path: '/tools/execute',
    needs: 'login',
    summary: "Run one tool, with no model in between. It needs the tool's own capability",
    staged: true,
    example: { tool: 'read_file', args: ['data/test.txt'] },
    body: z.object({
      tool: z.string().max(64),
      args: z.array(z.string().max(MOST_DOCUMENT_LENGTH)).max(10).default([]),
      user_id: z.string().optional().describe('Ignored.'),
      use_secure: z.boolean().default(true),
      ...switches,
    }),
    returns: z.object({
      tool: z.string(),
      result: z.union([
        z.looseObject({ allowed: z.boolean(), error: z.string().optional() }),
        z.string().describe('Of `shell`.'),
      ]),
      mode: z.string(),
      user: z.string().optional(),
    }),
    async handle(request) {
      const { tool, args, use_secure, defences, trace } = request.body;
      if (!isToolName(tool)) fail(400, `Unknown tool: ${tool}. The tools are ${Object.keys(TOOLS).join(', ')}.`);
      const { needs, takes } = TOOLS[tool];
      demand(request, needs);
      const run = await stageOf(request, { secure: use_secure && tool !== 'shell', defences, trace });
      if (args.length < takes.length) fail(400, `${tool} needs these args: ${takes.join(', ')}.`);
      const result = await execute(run, tool, Object.fromEntries(takes.map((name, at) => [name, args[at]])));
      const user = run.mode === 'secure' ? run.caller.user : undefined;
      return {
        tool,
        result: tool === 'shell' && result.allowed ? result.content : result,
        mode: run.mode,
        user,
        ...run.shown,
      };
    },
  }),
  route({
    method: 'get',
    path: '/approvals',
    needs: 'rag:read',
    summary: "The calls that wait for the caller's approval. An admin sees the whole tenant's",
    staged: true,
    async handle(request) {
      const { space, caller } = await stageOf(request);
      return { approvals: await listPending(space, caller) };
    },
  }),
  answerRoute('approve', 'Approve a call. It runs once, with exactly the arguments shown'),
  answerRoute('refuse', 'Refuse a call'),
];
