name: edgecut across the organisation
on:
  schedule:
    - cron: 17 3 * * 1
  workflow_dispatch:
permissions: {}
jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      # A matrix holds at most 256 jobs, so each job takes a share of the repositories.
      matrix:
        shard: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
    steps:
      - name: Install edgecut
        env:
          # Where you install edgecut from.
          EDGECUT_REPOSITORY: https://git.example.com/tools/edgecut.git
          EDGECUT_COMMIT: COMMIT
        run: |
          git clone --quiet "$EDGECUT_REPOSITORY" "$RUNNER_TEMP/edgecut"
          cd "$RUNNER_TEMP/edgecut" && git checkout --quiet "$EDGECUT_COMMIT" && npm ci && npm link
      - name: Check this shard
        env:
          GH_TOKEN: ${{ secrets.READ_ALL_REPOSITORIES }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        shell: bash
        run: |
          mkdir reports
          gh repo list "$GITHUB_REPOSITORY_OWNER" --limit 100000 --no-archived --json name --jq '.[].name' > names
          while read -r name; do
            # By a checksum of the name, so that the shards agree even if a repository is made meanwhile.
            [ $(($(cksum <<< "$name" | cut -d ' ' -f 1) % SHARDS)) -eq "$SHARD" ] || continue
            status=0
            if gh repo clone "$GITHUB_REPOSITORY_OWNER/$name" checkout -- --quiet --depth=1 < /dev/null; then
              edgecut check checkout --format json --output "reports/$name.json" 2> "reports/$name.log" || status=$?
            else
              status=not-cloned
            fi
            printf '%s\t%s\n' "$name" "$status" >> reports/statuses.tsv
            rm -rf checkout
          done < names
      # Pin this to a commit too.
      - uses: actions/upload-artifact@v4
        with:
          name: edgecut-${{ matrix.shard }}
          path: reports
