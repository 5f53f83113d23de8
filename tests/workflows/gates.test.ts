import { expect, test } from 'vitest';
import { expr, job, label, SHELL_AGENT, script, workflow } from './support.ts';

const STAFF = `fromJSON('["OWNER","MEMBER"]')`;
const COMMENTER = 'github.event.comment.author_association';

test.each([
  ['gated', 'issue_comment', `contains(${STAFF}, ${COMMENTER})`],
  ['gated', 'issue_comment', `contains('OWNER MEMBER COLLABORATOR', ${COMMENTER})`],
  [
    'gated',
    'issue_comment',
    ['NONE', 'CONTRIBUTOR', 'FIRST_TIMER', 'FIRST_TIME_CONTRIBUTOR']
      .map((name) => `${COMMENTER} != '${name}'`)
      .join(' && '),
  ],
  ['gated', 'issue_comment', 'github.actor == github.repository_owner'],
  ['gated', 'issue_comment', expr("github.event.sender.login == 'octocat'")],
  ['gated', 'issue_comment', 'contains(fromJSON(vars.MAINTAINERS), github.event.comment.user.login)'],
  ['gated', 'issue_comment', `!(${COMMENTER} != 'OWNER')`],
  ['gated', 'pull_request_review', "github.event.review.author_association == 'MEMBER'"],
  ['gated', 'pull_request_target', 'github.event.pull_request.head.repo.full_name == github.repository'],
  ['gated', 'pull_request_target', '!github.event.pull_request.head.repo.fork'],
  ['gated', 'pull_request_target', "contains(github.event.pull_request.labels.*.name, 'safe')"],
  ['gated', 'pull_request_target', "github.event.pull_request.user.login == 'dependabot[bot]'"],
  ['gated', { pull_request_target: { types: ['closed'] } }, 'github.event.pull_request.merged == true'],
  ['gated', { issues: { types: ['opened', 'labeled'] } }, "github.event.label.name == 'agent'"],
  ['gated', { issues: { types: ['assigned'] } }, ''],
  ['gated', ['issues', 'workflow_dispatch'], "github.event_name == 'workflow_dispatch'"],
  ['gated', 'pull_request', ''],
  ['gated', 'push', ''],
  ['blocker', 'discussion', "github.event.discussion.category.name == 'Q&A'"],
  ['blocker', 'issue_comment', `${COMMENTER} != 'NONE'`],
  ['blocker', 'issue_comment', `contains(fromJSON('["MEMBER","CONTRIBUTOR"]'), ${COMMENTER})`],
  ['blocker', 'issue_comment', "github.event.issue.user.login == 'octocat'"],
  ['blocker', 'issue_comment', 'github.actor == github.event.issue.user.login'],
  ['blocker', 'issue_comment', "github.event.sender.type != 'Bot' && github.event.issue.pull_request"],
  ['blocker', 'issue_comment', "contains(github.event.issue.labels.*.name, 'agent')"],
  ['blocker', 'issue_comment', 'github.event.pull_request.head.repo.fork == false'],
  ['blocker', 'issue_comment', "startsWith(github.actor, 'acme-')"],
  ['blocker', 'issue_comment', `${expr(COMMENTER)} == 'OWNER'`],
  ['blocker', 'issue_comment', `${expr(`${COMMENTER} == 'OWNER'`)}\n`],
  ['blocker', ['issues', 'issue_comment'], `github.event_name == 'issues' || ${COMMENTER} == 'OWNER'`],
  ['blocker', 'pull_request_review', "github.event.review.state == 'approved'"],
  ['blocker', 'pull_request_target', "github.actor == 'dependabot[bot]'"],
  ['blocker', 'pull_request_target', 'github.event.pull_request.base.repo.full_name == github.repository'],
  ['blocker', 'pull_request_target', "github.repository == 'a/b' && github.event.repository.fork == false"],
  ['gated', 'issues', 'false'],
])('%s on %j if %s', async (expected, on, condition) => {
  expect(await label(workflow(on, { work: job([SHELL_AGENT], { if: condition }) }))).toBe(expected);
});

const LOOKUP = 'gh api "repos/$GITHUB_REPOSITORY/collaborators/$GITHUB_ACTOR/permission" --jq .permission';
const LEVEL =
  'const { data } = await github.rest.repos.getCollaboratorPermissionLevel({ ...context.repo, username: context.actor });';
const OK = "steps.gate.outputs.ok == 'true'";

test.each([
  ['gated', { run: `level=$(${LOOKUP})\nif [[ "$level" != admin && "$level" != write ]]; then exit 1; fi` }, ''],
  ['gated', { run: `case "$(${LOOKUP} || echo none)" in admin|write) ;; *) exit 1 ;; esac` }, ''],
  ['gated', { run: `${LOOKUP} | grep -qE '^(admin|write)$'` }, ''],
  ['gated', { run: `gh api orgs/acme/members/${expr('github.actor')}` }, ''],
  ['gated', { run: `if [ "$(${LOOKUP})" = admin ]; then echo ok=true >> $GITHUB_OUTPUT; fi` }, OK],
  [
    'gated',
    {
      run: 'code=$(curl -s -o /dev/null -w "%{http_code}" https://api.github.com/orgs/a/members/$GITHUB_ACTOR)\n[ "$code" = 204 ] || exit 1',
    },
    '',
  ],
  [
    'gated',
    {
      run: 'p=$(curl -s https://api.github.com/repos/a/b/collaborators/$GITHUB_ACTOR/permission | jq -r .permission)\n[[ $p =~ ^(admin|write)$ ]]',
    },
    '',
  ],
  ['gated', { run: 'for u in ann bob; do if [ "$u" = "$GITHUB_ACTOR" ]; then exit 0; fi; done\nexit 1' }, ''],
  ['gated', { if: `${COMMENTER} != 'OWNER'`, run: 'exit 1' }, ''],
  ['gated', script(`${LEVEL} if (!['admin', 'write'].includes(data.permission)) core.setFailed('no');`), ''],
  ['gated', script(`${LEVEL} return data.permission === 'admin';`), "steps.gate.outputs.result == 'true'"],
  [
    'gated',
    script(
      "try { await github.rest.orgs.checkMembershipForUser({ org: 'a', username: context.actor }); core.setOutput('ok', 'true'); } catch { core.setOutput('ok', 'false'); }",
    ),
    OK,
  ],
  [
    'gated',
    { uses: 'actions-cool/check-user-permission@v2', with: { require: 'write' } },
    "steps.gate.outputs.require-result == 'true'",
  ],
  ['blocker', { uses: 'actions-cool/check-user-permission@v2', with: { require: 'write' } }, ''],
  ['blocker', { run: `[ "$(${LOOKUP})" = admin ] || exit 0` }, ''],
  ['blocker', { run: `[ "$(${LOOKUP})" != none ] || exit 1` }, ''],
  ['blocker', { run: `[ "$(${LOOKUP})" = admin ] || exit 1`, 'continue-on-error': true }, ''],
  ['blocker', { run: `[ "$(${LOOKUP})" = admin ] || exit 1` }, 'always()'],
  ['blocker', { run: `${LOOKUP.replace('$GITHUB_ACTOR', expr('github.event.issue.user.login'))} | grep -q admin` }, ''],
  ['blocker', script(`${LEVEL} core.setOutput('ok', data.permission === 'admin');`), 'steps.gate.outputs.ok'],
  ['blocker', script(`${LEVEL} if (data.permission !== 'admin') return;`), ''],
  ['blocker', script("core.setOutput('ok', context.payload.comment.body.startsWith('/go'))"), OK],
  ['blocker', { if: `${COMMENTER} == 'OWNER'`, run: 'echo hello' }, ''],
])('%s after %j, if %s', async (expected, gate, condition) => {
  expect(
    await label(
      workflow('issue_comment', [
        { id: 'gate', ...gate },
        { ...SHELL_AGENT, if: condition },
      ]),
    ),
  ).toBe(expected);
});

test.each([
  ['gated', ''],
  ['gated', "always() && needs.gate.result == 'success'"],
  ['blocker', 'always()'],
  ['blocker', expr('!cancelled()')],
  ['blocker', expr('!failure()')],
])('%s behind a skipped job, if %s', async (expected, condition) => {
  const gate = job([{ run: 'true' }], { if: `${COMMENTER} == 'OWNER'` });
  expect(
    await label(workflow('issue_comment', { work: job([SHELL_AGENT], { needs: 'gate', if: condition }), gate })),
  ).toBe(expected);
});

test('an output that an expression computes is a string', async () => {
  const gate = job([{ run: 'true' }], { outputs: { go: expr("contains(github.event.comment.body, '/go')") } });
  const work = job([SHELL_AGENT], { needs: 'gate', if: "needs.gate.outputs.go == 'true'" });
  expect(await label(workflow('issue_comment', { gate, work }))).toBe('blocker');
});

test('a label that an issue form applies is no gate', async () => {
  const main = workflow(
    { issues: { types: ['labeled'] } },
    { work: job([SHELL_AGENT], { if: "github.event.label.name == 'bug'" }) },
  );
  expect(await label(main, { '.github/ISSUE_TEMPLATE/bug.yml': { labels: ['bug'] } })).toBe('blocker');
  expect(await label(main, { '.github/ISSUE_TEMPLATE/bug.md': '---\nname: Bug: x\nlabels: new, bug\n---\n' })).toBe(
    'blocker',
  );
  expect(await label(main, { '.github/ISSUE_TEMPLATE/idea.yml': { labels: ['idea'] } })).toBe('gated');
});
