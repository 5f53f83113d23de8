# yaml-language-server: $schema=../../../edgecut.schema.json
# The code-review agent in two sessions. One reads the pull request and holds nothing.
# The other holds the token, sees a closed verdict and no text, and asks before it pushes.
edgecut: 1
name: ci-reviewer-fixed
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
  push_commit: { effects: [write], consequence: critical }
handoffs:
  review:
    schema:
      type: object
      additionalProperties: false
      required: [category, needs_formatting]
      properties:
        category: { enum: [style, bug, security, none] }
        needs_formatting: { type: boolean }
sessions:
  reader:
    context: [pr_diff, pr_description, system_prompt]
    output: [review]
  committer:
    context: [review, system_prompt]
    tools: [read_file, post_comment, push_commit]
controls:
  push_approval: { kind: approval, on: [push_commit] }
