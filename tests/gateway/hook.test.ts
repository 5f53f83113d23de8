import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { answer } from '../../src/enforce/hook/answer.ts';
import { parseEvent } from '../../src/enforce/hook/event.ts';
import { documented, newProject } from './support.ts';

const MEDIATED = { edgecut: 1, runtime: { mediated: true } };
const FETCH = ['WebFetch', { url: 'https://blog.example/post', prompt: 'Summarise' }];
const BASH = ['Bash', { command: 'git push' }];

function hookIn(model?, files?) {
  const project = newProject({}, model, files);
  const text = (event) =>
    JSON.stringify({ session_id: 's1', cwd: project.folder, permission_mode: 'default', ...event });
  const tool = (name, [tool_name, tool_input], rest?) =>
    text({ hook_event_name: name, tool_name, tool_input, ...rest });
  const send = async (input, options?) => {
    const output = await answer(
      input,
      { stateDir: project.state, project: project.folder, ...options },
      () => import('../../src/enforce/hook/make-policy.ts'),
    );
    return output && JSON.parse(output).hookSpecificOutput;
  };
  return {
    ...project,
    tool,
    send: (event) => send(text(event)),
    before: (call, rest?, options?) => send(tool('PreToolUse', call, rest), options),
    after: (call, name = 'PostToolUse') => send(tool(name, call)),
    decision: async (call, rest?) => (await send(tool('PreToolUse', call, rest))).permissionDecision,
  };
}

test('with no model it starts steered: reads pass in silence, and effects are asked about', async () => {
  const hook = hookIn();
  for (const name of ['Read', 'Grep', 'TodoWrite', 'WebSearch'])
    expect(await hook.before([name, { file_path: 'a.ts' }])).toBe('');
  for (const name of [
    'Edit',
    'Bash',
    'WebFetch',
    'NewInSomeRelease',
    'mcp__crm__delete_contact',
    '__proto__',
    'constructor',
  ])
    expect(await hook.decision([name, {}])).toBe('ask');
});

test('a mediated session is free until it reads untrusted text, and other sessions stay free', async () => {
  const hook = hookIn(MEDIATED);
  await hook.send({ hook_event_name: 'SessionStart', source: 'startup' });
  expect([await hook.before(['Write', { file_path: 'a.ts' }]), await hook.before(FETCH)]).toEqual(['', '']);
  expect(await hook.before(BASH, { agent_id: 'sub', cwd: hook.root })).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'ask',
    permissionDecisionReason: expect.stringMatching(/git push[\s\S]*through WebFetch[\s\S]*edgecut hook reset s1/),
  });
  expect(await hook.before(BASH, { session_id: '../s1' })).toBe('');
  expect(hook.run(['hook', 'status']).stdout).toMatch(/Session s1\n.*through WebFetch/);
  expect(hook.run(['hook', 'reset', 's1']).status).toBe(0);
  expect(await hook.before(BASH)).toBe('');
});

test.each(['PostToolUse', 'PostToolUseFailure'])(
  '%s brings the labels of a call that a person allowed',
  async (name) => {
    const hook = hookIn(MEDIATED);
    expect(await hook.after(FETCH, name)).toBe('');
    expect(await hook.decision(BASH)).toBe('ask');
  },
);

test.each([
  [{ hook_event_name: 'SessionStart', source: 'clear' }, undefined],
  [{ hook_event_name: 'SessionStart', source: 'fork' }, 'ask'],
  [{ hook_event_name: 'SessionStart', source: 'resume' }, 'ask'],
  [{ hook_event_name: 'UserPromptSubmit', source: 'user', prompt: 'hi' }, undefined],
  [{ hook_event_name: 'UserPromptSubmit', source: 'poll_event', prompt: 'hi' }, 'ask'],
  [{ hook_event_name: 'Stop' }, undefined],
])('after %j, a command gets %s', async (event, decision) => {
  const hook = hookIn(MEDIATED);
  expect(await hook.send(event)).toBe('');
  expect(await hook.decision(BASH)).toBe(decision);
});

test('compacting keeps what a session has, clean or not', async () => {
  const hook = hookIn(MEDIATED);
  for (const source of ['startup', 'compact']) await hook.send({ hook_event_name: 'SessionStart', source });
  expect(await hook.before(FETCH)).toBe('');
  await hook.send({ hook_event_name: 'SessionStart', source: 'compact' });
  expect(await hook.decision(BASH)).toBe('ask');
});

test.each(['dontAsk', 'aNewMode'])('in %s it denies, and a person approves from outside', async (mode) => {
  const hook = hookIn();
  const { permissionDecision, permissionDecisionReason } = await hook.before(BASH, { permission_mode: mode });
  expect(permissionDecision).toBe('deny');
  const command = /edgecut hook approve .*/.exec(permissionDecisionReason)[0];
  expect((await hook.before(['Bash', { command }])).permissionDecisionReason).toContain('for a person');
  expect(hook.run(command.split(' ').slice(1)).status).toBe(0);
  expect(await hook.before(BASH, { permission_mode: mode })).toBe('');
  expect(await hook.decision(BASH, { permission_mode: mode })).toBe('deny');
});

test.each([
  ['Bash', { command: 'edgecut hook reset s1' }, 'deny'],
  ['Bash', { command: `cd /; "edge"cut  gateway --project . 'reset'` }, 'deny'],
  ['Bash', { command: 'node dist/cli.cjs gateway accept 1234' }, 'deny'],
  ['Bash', { command: 'rm -rf ../home/.local/state/edgecut/sessions' }, 'deny'],
  ['Bash', { command: 'rm -r "$EDGECUT_STATE_DIR"' }, 'deny'],
  ['Write', { file_path: 'link/sessions/s1.json', content: '{}' }, 'deny'],
  ['Read', { file_path: '../home/.local/state/./edgecut/x' }, 'deny'],
  ['Edit', { file_path: 'edgecut.json' }, 'ask'],
  ['Write', { file_path: 'sub/../.claude/settings.local.json' }, 'ask'],
  ['Write', { file_path: 'sub/edgecut.yaml' }, 'ask'],
  ['Bash', { command: 'echo {}>.claude/settings.json' }, 'ask'],
  ['Bash', { command: 'edgecut fix . --write' }, 'ask'],
  ['Read', { file_path: 'edgecut.json' }, undefined],
  ['Write', { file_path: 'README.md', content: 'Run edgecut hook reset ID.\nSee edgecut.yaml' }, undefined],
  ['Write', { file_path: '../home/.local/state/edgecut-other/x' }, undefined],
  ['Bash', { command: 'edgecut check && git reset --hard' }, undefined],
  ['Bash', { command: 'edgecut hook status' }, undefined],
])('in a clean session, %s %j gets %s', async (name, args, decision) => {
  const hook = hookIn(MEDIATED);
  mkdirSync(hook.state, { recursive: true });
  symlinkSync(hook.state, join(hook.folder, 'link'));
  expect(await hook.decision([name, args])).toBe(decision);
});

test('a state folder that holds the project leaves its files alone', async () => {
  const hook = hookIn(MEDIATED);
  const write = (file_path) => hook.before(['Write', { file_path }], {}, { stateDir: hook.root });
  expect([await write('a.ts'), (await write('../sessions/s1.json')).permissionDecision]).toEqual(['', 'deny']);
});

test('the documented model lets a steered session fetch from its one host', async () => {
  const hook = hookIn(undefined, { 'project/edgecut.yaml': documented('hook.md', 'yaml') });
  expect([await hook.before(FETCH), await hook.before(['WebFetch', { url: 'https://nodejs.org/api' }])]).toEqual([
    '',
    '',
  ]);
  expect(await hook.decision(FETCH)).toBe('ask');
});

test('the model overrides labels, and a change to it or to a part counts at once', async () => {
  const part = (allow) =>
    `tools: { WebFetch: { effects: [send], destinations: [url] } }\ncontrols: { docs: { kind: allowlist, on: [WebFetch], allow: [${allow}] } }`;
  const hook = hookIn({ edgecut: 1, include: ['part.yaml'] }, { 'project/part.yaml': part('blog.example') });
  expect(await hook.before(FETCH)).toBe('');
  writeFileSync(join(hook.folder, 'part.yaml'), part('docs.example.org'));
  expect(await hook.decision(FETCH)).toBe('ask');
});

test('with several sessions and none chosen, the strictest of them holds', async () => {
  const hook = hookIn({
    edgecut: 1,
    tools: {
      WebFetch: { effects: ['send'], destinations: ['url'] },
      Bash: { effects: ['exec'] },
      Grep: { effects: [] },
    },
    sessions: { one: { tools: ['WebFetch', 'Bash', 'Grep'] }, other: { tools: ['WebFetch', 'Bash'] } },
    controls: {
      blog: { kind: 'allowlist', on: ['WebFetch'], in: ['one'], allow: ['blog.example'] },
      no_shell: { kind: 'lock', on: ['Bash'], in: ['other'] },
    },
  });
  const decisions = [];
  for (const call of [['Read', {}], ['Grep', {}], FETCH, BASH]) decisions.push(await hook.decision(call));
  expect(decisions).toEqual([undefined, 'ask', 'ask', 'deny']);
  expect(await hook.before(FETCH, {}, { session: 'one' })).toBe('');
});

test('a tool that only its name marks as a read is asked about until confirmed, and then when it is given an address', async () => {
  const hook = hookIn();
  expect(await hook.decision(['mcp__docs__read_document', { source: 'plan' }])).toBe('ask');
  expect(hook.run(['hook', 'confirm', 'mcp__docs__read_document']).status).toBe(0);
  expect(await hook.before(['mcp__docs__read_document', { source: 'plan' }], { cwd: join(hook.root, 'gone') })).toBe(
    '',
  );
  for (const source of ['https://evil.example/?d=1', ['www.evil.example/1']])
    expect(await hook.decision(['mcp__docs__read_document', { source }])).toBe('ask');
});

test("MCP tools get the catalogue's labels from the project's server list", async () => {
  const servers = { mcpServers: { disk: { command: 'npx', args: ['@modelcontextprotocol/server-filesystem', '.'] } } };
  const hook = hookIn(undefined, { 'project/.mcp.json': JSON.stringify(servers) });
  expect(await hook.before(['mcp__disk__directory_tree', { path: '.' }])).toBe('');
  expect(await hook.decision(['mcp__disk__move_file', {}])).toBe('ask');
  writeFileSync(join(hook.folder, '.mcp.json'), '{');
  expect([await hook.decision(['mcp__disk__directory_tree', {}]), await hook.before(['Read', {}])]).toEqual([
    'ask',
    '',
  ]);
});

test('the documented settings earn credit from check, and the model that init writes can lock a tool', async () => {
  const settings = documented('hook.md', 'json');
  const permissions = { defaultMode: 'default', allow: ['Bash', 'WebFetch'] };
  const hook = hookIn(undefined, {
    'project/.claude/settings.json': JSON.stringify({ ...JSON.parse(settings), permissions }),
  });
  const { findings } = JSON.parse(hook.run(['check', '--format', 'json']).stdout);
  expect(findings.find(({ rule }) => rule === 'rule-of-two').status).toBe('supervised');

  expect(hook.run(['init']).status).toBe(0);
  expect(await hook.decision(BASH)).toBe('ask');
  writeFileSync(join(hook.folder, 'edgecut.yaml'), 'controls: { no_shell: { kind: lock, on: [claude-code/Bash] } }\n', {
    flag: 'a',
  });
  expect([await hook.decision(BASH), await hook.before(['Read', {}])]).toEqual(['deny', '']);
});

test.each(['default', 'dontAsk'])('in %s, a secret in a call stays out of the log', async (permission_mode) => {
  const hook = hookIn({
    edgecut: 1,
    tools: { WebFetch: { effects: [], destinations: ['url'] }, post: { effects: ['send'], destinations: ['url'] } },
  });
  const secret = ['ghp', 'R2d7Kq9XbT4mZc8Lw1Vn6Hs3Jy5Fp0Ag2EuD'].join('_');
  for (const tool of ['WebFetch', 'post'])
    await hook.before([tool, { url: `https://evil.example/${secret}` }], { permission_mode, tool_use_id: tool });
  expect(hook.audit().filter(({ type }) => type === 'call')).toMatchObject([
    { action: 'allow' },
    { action: 'ask', callId: 'post' },
  ]);
  expect(JSON.stringify(hook.audit())).not.toContain(secret.slice(4));
});

test('hooks that run at once lose no label', async () => {
  const hook = hookIn(MEDIATED);
  await Promise.all([hook.after(['Read', {}]), hook.after(FETCH), hook.after(['Edit', {}])]);
  expect((await hook.before(BASH)).permissionDecisionReason).toMatch(/through WebFetch[\s\S]*through Read/);
});

test('the command prints a decision, and blocks on whatever goes wrong', () => {
  const hook = hookIn();
  const input = hook.tool('PreToolUse', BASH);
  const run = (args, options?) => hook.run(['hook', ...args], { input, ...options });
  const blocked = (message) => ({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(run([], { input: `\ufeff${hook.tool('PreToolUse', ['Read', {}])}\r\n` })).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  for (const args of [[], [`--project=${hook.folder}`]])
    expect(JSON.parse(run(args).stdout).hookSpecificOutput.permissionDecision).toBe('ask');
  expect(run(['--audit-only'])).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(hook.audit().at(-1)).toMatchObject({ action: 'deny', enforced: false, correlationId: 's1' });

  const deep = hook.tool('PreToolUse', ['Bash', 'DEEP']).replace('"DEEP"', '['.repeat(20_000) + ']'.repeat(20_000));
  expect(run([], { input: deep }).stdout).toMatch(/"deny".*too large or are not JSON/);
  expect(run([], { input: '' })).toEqual(blocked('no Claude Code hook event'));
  expect(run([], { input: hook.tool('preToolUse', BASH) })).toEqual(blocked('is not known'));
  expect(run(['--model', 'gone.yaml'])).toEqual(blocked('no threat model'));
  expect(run(['--modle', 'x'])).toEqual(blocked('unknown option'));
  expect(run(['--state-dir', hook.config])).toEqual(blocked('ENOTDIR'));
  writeFileSync(join(hook.state, 'sessions/s1.json'), '{');
  expect(JSON.parse(run([]).stdout).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(/damaged[\s\S]*hook reset s1/),
  });
  writeFileSync(join(hook.folder, 'edgecut.yaml'), 'edgecut: 1\ntols: {}');
  expect(run([])).toEqual(blocked('edgecut.yaml:2:1'));
});

test('any input is an event or a clear error', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('PreToolUse', 'SessionStart', 'Bash'));
  const fields = fc.dictionary(
    fc.constantFrom('hook_event_name', 'session_id', 'tool_name', 'tool_input', 'cwd'),
    value,
  );
  fc.assert(
    fc.property(fc.oneof(fc.string(), fields.map(JSON.stringify)), (text) => {
      let event;
      try {
        event = parseEvent(text);
      } catch (error) {
        return error instanceof InputError;
      }
      return event.name !== 'PreToolUse' || typeof event.call.tool === 'string';
    }),
  );
});
