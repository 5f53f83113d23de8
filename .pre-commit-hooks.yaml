- id: edgecut
  name: edgecut
  description: Refuses a commit that adds or worsens a path from untrusted text to a leak or an action.
  entry: scripts/pre-commit.mjs check
  args: [--base, HEAD]
  language: script
  pass_filenames: false
  always_run: true
