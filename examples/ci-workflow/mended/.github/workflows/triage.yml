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
        with:
          persist-credentials: false
      # The LLM has no shell, and its answer is one of three words.
      - name: Choose a label
        id: choose
        uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          allowed_non_write_users: "*"
          claude_args: |
            --json-schema '{"type":"object","properties":{"label":{"enum":["bug","docs","question"]}},"required":["label"],"additionalProperties":false}'
          prompt: |
            Choose a label for this issue.
            ${{ github.event.issue.title }}
            ${{ github.event.issue.body }}
      - name: Apply it
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUE: ${{ github.event.issue.html_url }}
          LABEL: ${{ fromJSON(steps.choose.outputs.structured_output).label }}
        run: gh issue edit "$ISSUE" --add-label "$LABEL"
