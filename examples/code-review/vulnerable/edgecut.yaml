# yaml-language-server: $schema=../../../edgecut.schema.json
# A code-review agent in CI: it reads a pull request, and can comment, fetch and push.
edgecut: 1
name: ci-reviewer
sources:
  pr_diff: { trust: untrusted }
  pr_description: { trust: untrusted }
  system_prompt: { trust: trusted }
  checkout: { trust: trusted, private: true }
secrets:
  ci_token: {}
tools:
  read_file: { reads: [checkout, ci_token] }
  post_comment: { effects: [send] }
  http_fetch: { effects: [send] }
  push_commit: { effects: [write], consequence: critical }
sessions:
  reviewer:
    context: [pr_diff, pr_description, system_prompt]
    tools: [read_file, post_comment, http_fetch, push_commit]
