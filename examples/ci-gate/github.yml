name: edgecut
on:
  pull_request:
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # Pin this to a commit too.
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Name the repository that you install edgecut from, and pin it to a commit.
      - uses: OWNER/edgecut@COMMIT
        with:
          fail-on: high
