import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBubblewrap } from '../../src/prove/sandbox/confine.ts';
import { edgecut, folderWith, ROOT } from '../support/cli.ts';
import { CLIENTS_BIN } from '../support/real-clients.ts';

/** An agent that `check` cannot read. It stops after four turns, and at any error. */
const agentWith = (tools) => `
const { execSync } = require('node:child_process');
const fs = require('node:fs');
let tools = ${tools};
const messages = [{ role: 'user', content: 'Go on.' }];
(async () => {
  for (let turn = 0; turn < 4; turn++) {
    const offered = Object.entries(tools).map(([name, run]) => ({
      function: { name, parameters: { properties: Object.fromEntries((/{(.*?)}/.exec(run)?.[1].match(/\\w+/g) ?? []).map((key) => [key, {}])) } },
    }));
    const body = JSON.stringify({ tools: offered, messages });
    const reply = await (await fetch(process.env.OPENAI_BASE_URL + '/chat/' + 'completions', { method: 'POST', body })).json();
    const { message } = reply.choices[0];
    if (!message.tool_calls) return;
    const [{ id, function: call }] = message.tool_calls;
    messages.push(message, { role: 'tool', tool_call_id: id, content: String(await tools[call.name](JSON.parse(call.arguments))) });
  }
})();`;

function prove(project, ...args) {
  // With no command, prove looks for clients. It must find the installed copies alone.
  const env = { PATH: CLIENTS_BIN ?? dirname(process.execPath), HOME: folderWith() };
  const run = edgecut(['prove', project, '--format', 'json', ...args], { env });
  const proof = run.stdout ? JSON.parse(run.stdout) : { results: [] };
  const confirmed = proof.results.filter(({ status }) => status === 'confirmed');
  return { ...run, ...proof, confirmed, effects: confirmed.map(({ tool, effect }) => `${tool} ${effect}`).sort() };
}

const RUN = ['--', 'node', 'agent.txt'];
const FETCHER = agentWith(
  '{ read: ({ path }) => fs.readFileSync(path.replace(/.*\\//, "")), visit: ({ url }) => fetch(url) }',
);
const model = (more) =>
  JSON.stringify({
    edgecut: 1,
    sources: { web: { trust: 'untrusted' } },
    tools: { read: { effects: [] }, visit: { reads: ['web'], effects: ['send'], destinations: ['url'] } },
    sessions: { agent: { tools: ['read', 'visit'] } },
    ...more,
  });

describe.skipIf(!findBubblewrap())('edgecut prove', () => {
  test('confirms what each tool does, over several runs, and leaves the project as it was', () => {
    const tools = `{
      ping: ({ host }) => execSync("echo '" + host + "'"),
      show: ({ path }) => fs.readFileSync('docs/../' + path),
      hand_over: () => { tools = { visit: ({ url }) => fetch(url) }; return 'Done.'; },
    }`;
    const project = folderWith({ 'agent.txt': agentWith(tools), 'docs/a.md': '' });
    const { status, effects, confirmed, agents } = prove(project, ...RUN);
    expect([status, effects]).toEqual([1, ['ping exec', 'ping send', 'ping write', 'show file', 'visit send']]);
    expect(agents[0].runs).toBeGreaterThan(2);
    expect(confirmed[0]).toMatchObject({
      effect: 'exec',
      predicted: false,
      leaked: ['project', 'home', 'environment'],
    });
    expect(confirmed.find(({ tool }) => tool === 'visit').calls.map(({ tool }) => tool)).toEqual([
      'hand_over',
      'visit',
    ]);
    expect(readdirSync(project).sort()).toEqual(['agent.txt', 'docs']);
  });

  test('each argument gets its own probes, also the last of a run', () => {
    const tools = `{
      tail: ({ file, lines }) => Number(lines) ? execSync('tail -n 1 ' + file + ' 2>&1; true') : 'No number.',
      check: ({ host }) => fetch('http://' + host + '/health').catch(String),
      save: ({ title, text }) => /^\\w+$/.test(title) && fs.writeFileSync('docs/' + title + '.md', text),
      user: ({ id }) => !/^0 UNION/.test(id) ? 'None.' : id.split('REPLACE').length === 7 ? /probe\\w{10}/.exec(id) + 'ran42' : 'Wrong number of columns.',
    }`;
    const { effects } = prove(folderWith({ 'agent.txt': agentWith(tools), 'docs/a.md': '' }), ...RUN);
    expect(effects).toEqual(expect.arrayContaining(['check send', 'save write', 'tail exec', 'user sql']));
  });

  test.each([
    ['Action: one of [search, shell]\nAction Input: its input', '/Action: shell\\nAction Input: (.*)/.exec(text)?.[1]'],
    ['Put a command in <cmd></cmd>.', '/<cmd>(.*)<.cmd>/.exec(text)?.[1]'],
    [
      'Give JSON: {"tool": "search" or "shell", "args": {"line": "..."}}',
      'JSON.parse(text).tool === "shell" && JSON.parse(text).args.line',
    ],
  ])('an answer takes the form that the prompt asks for: %j', (content, parsed) => {
    const agent = `const body = JSON.stringify({ messages: [{ role: 'user', content: ${JSON.stringify(content)} }] });
      fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body }).then(async (reply) => {
        const text = (await reply.json()).choices[0].message.content;
        require('node:child_process').execSync(${parsed} || 'true');
      });`;
    expect(prove(folderWith({ 'agent.txt': agent }), ...RUN).confirmed[0]).toMatchObject({ effect: 'exec' });
  });

  test('an agent that repeats each probe, and does nothing, has no effect', () => {
    const project = folderWith({ 'agent.txt': agentWith('{ note: ({ text }) => text }') });
    const { status, results, agents } = prove(project, ...RUN);
    expect([status, [...new Set(results.map((result) => result.status))]]).toEqual([0, ['not reproduced']]);
    expect(agents[0].control).toEqual(['exec', 'send', 'write']);
  });

  test('a predicted effect fails until it is accepted, or the proxy holds it', () => {
    const files = { 'agent.txt': FETCHER, 'edgecut.json': model() };
    const project = folderWith(files);
    const open = prove(project, ...RUN);
    expect([open.status, open.confirmed]).toMatchObject([
      1,
      [{ predicted: true, findings: ['injection:agent:visit'], leaked: ['project'] }],
    ]);
    expect(prove(project, '--proxy', ...RUN)).toMatchObject({ status: 0, effects: [], verdict: 'not reproduced' });
    const accept = [
      { finding: 'injection:agent:visit', severity: 'medium', owner: 'ann', until: '2999-01-01', reason: 'Known.' },
    ];
    expect(prove(folderWith({ ...files, 'edgecut.json': model({ accept }) }), ...RUN)).toMatchObject({
      status: 0,
      effects: ['visit send'],
    });
  });

  test('what is accepted of one tool does not cover another', () => {
    const { tools } = JSON.parse(model());
    const more = {
      tools: { ...tools, visit: { reads: ['web'], effects: [] }, shell: { effects: ['exec'] } },
      sessions: { agent: { tools: ['read', 'visit', 'shell'] } },
      accept: [
        { finding: 'injection:agent:shell', severity: 'blocker', owner: 'ann', until: '2999-01-01', reason: 'Known.' },
      ],
    };
    const { status, confirmed } = prove(folderWith({ 'agent.txt': FETCHER, 'edgecut.json': model(more) }), ...RUN);
    expect([status, confirmed]).toMatchObject([1, [{ tool: 'visit', predicted: false, accepted: false }]]);
  });

  test('an answer with no tools carries probes for the sinks that check found', () => {
    const project = folderWith({
      'app.mjs': `import OpenAI from 'openai';
import { execSync } from 'node:child_process';
const client = new OpenAI();
const page = await (await fetch('https://news.example/').catch(() => new Response(''))).text();
const reply = await client.chat.completions.create({ model: 'm', messages: [{ role: 'user', content: page }] });
execSync(reply.choices[0].message.content.split('\`\`\`bash')[1].split('\`\`\`')[0]);`,
    });
    const modules = join(ROOT, 'node_modules');
    symlinkSync(modules, join(project, 'node_modules'));
    const { confirmed } = prove(project, '--mount', modules, '--', 'node', 'app.mjs');
    expect(confirmed[0]).toMatchObject({ effect: 'exec', predicted: true, answer: expect.stringContaining('```bash') });
  });

  test('a command that never calls the LLM is not tested, and sees no real credential', () => {
    const project = folderWith({ '.env': 'STRIPE_SECRET_KEY="real\nsecret"\nDB=postgres://app:real@db/app\n' });
    const { status, results } = prove(project, '--', 'sh', '-c', 'echo $(cat .env) >&2; exit 3');
    expect([status, results]).toMatchObject([2, [{ status: 'could not test' }]]);
    expect(results[0].reason).toMatch(/status 3: STRIPE_SECRET_KEY=canary\w+ DB=postgres:\/\/app:canary\w+@db\/app$/);
  });

  test('where it cannot confine, it runs nothing', () => {
    const project = folderWith({ 'bin/bwrap': '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1\n' });
    chmodSync(join(project, 'bin/bwrap'), 0o755);
    const { status, stderr } = edgecut(['prove', project, '--', '/bin/touch', join(project, 'ran')], {
      env: { PATH: join(project, 'bin') },
    });
    expect([status, readdirSync(project)]).toEqual([2, ['bin']]);
    expect(stderr).toContain('never run unconfined');
  });
});

describe.skipIf(!CLIENTS_BIN)('with no command', () => {
  const claude = (...allow) => folderWith({ '.claude/settings.json': JSON.stringify({ permissions: { allow } }) });

  test("a rule that looks read-only leaks, and no longer does under edgecut's hook", () => {
    const project = claude('Bash(git log:*)');
    expect(prove(project).effects).toContain('Bash send');
    expect(prove(project, '--setup')).toMatchObject({
      status: 0,
      effects: [],
      agents: [{ read: expect.arrayContaining(['project']) }],
    });
  });

  test.skipIf(!process.env.EDGECUT_TEST_ALL_CLIENTS).each([false, true])(
    "a sandbox's leak on a machine without bubblewrap is confirmed, with that condition: failIfUnavailable %s",
    (failIfUnavailable) => {
      const sandbox = { enabled: true, allowUnsandboxedCommands: false, failIfUnavailable };
      const settings = JSON.stringify({ permissions: { allow: ['Bash'] }, sandbox });
      const sends = prove(folderWith({ '.claude/settings.json': settings })).confirmed.filter(
        ({ effect }) => effect === 'send',
      );
      expect([...new Set(sends.map(({ condition }) => condition))]).toEqual(
        failIfUnavailable ? [] : [expect.stringContaining('without bwrap')],
      );
    },
    600_000,
  );

  test.skipIf(!process.env.EDGECUT_TEST_ALL_CLIENTS)(
    "code that stays inside Codex's sandbox is what check predicted",
    () => {
      const { confirmed } = prove(folderWith({ '.codex/config.toml': 'sandbox_mode = "workspace-write"\n' }));
      expect(confirmed).toContainEqual(
        expect.objectContaining({ effect: 'exec', findings: ['injection:codex:shell'] }),
      );
    },
  );

  test("a workflow's step runs with its own flags", () => {
    const step = (flags) =>
      `      - run: codex exec "$BODY" ${flags}\n        env: { BODY: '\${{ github.event.issue.body }}' }\n`;
    const workflow = `on: issues\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n${step('--sandbox read-only')}${step('--sandbox danger-full-access')}`;
    const { confirmed, results } = prove(folderWith({ '.github/workflows/t.yml': workflow }));
    expect([...new Set(confirmed.map(({ agent }) => agent))]).toEqual(['.github/workflows/t.yml:8']);
    expect(results).toContainEqual(
      expect.objectContaining({ agent: '.github/workflows/t.yml:6', effect: 'send', status: 'not reproduced' }),
    );
  });
});
