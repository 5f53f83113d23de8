name: Triage
on:
  issues:
    types: [opened]
permissions:
  contents: read
  issues: write
jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Label the issue
        uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          allowed_non_write_users: "*"
          claude_args: --allowedTools "Bash,Read"
          prompt: |
            Label issue ${{ github.event.issue.number }} as bug, docs or question.
            ${{ github.event.issue.title }}
            ${{ github.event.issue.body }}
