- id: edgecut
  name: edgecut
  description: Refuses a commit that adds or worsens a path from untrusted text to a leak or an action.
  entry: edgecut check
  args: [--base, HEAD]
  language: node
  pass_filenames: false
  always_run: true
