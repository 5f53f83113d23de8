name: edgecut
description: Finds the paths by which untrusted text can steer an LLM, and fails a pull request that adds one.
branding:
  icon: scissors
  color: red

inputs:
  path:
    description: The folder or file to check.
    default: .
  fail-on:
    description: The lowest severity that fails the job (note, low, medium, high or blocker).
    default: high
  base:
    description: >-
      The commit to compare with. `auto` is the base of a pull request or a merge group, and nothing on other events.
      `none` always judges the whole system.
    default: auto
  trust-label:
    description: >-
      The label by which a maintainer lets a pull request's edits to the threat model silence its findings. It counts in
      the run that adding it starts, so a later push needs it again.
    default: edgecut-trusted
  sarif:
    description: Where to write a SARIF report. Default, none.
    default: ""
  html:
    description: Where to write an HTML report. Default, none.
    default: ""

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(node scripts/build-check.mjs --hash)
        echo "key=edgecut-$hash" >> "$GITHUB_OUTPUT"
        if [ -f dist/cli.cjs ]; then folder=$GITHUB_ACTION_PATH/dist; else folder=$RUNNER_TEMP/edgecut-$hash; fi
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      if: startsWith(steps.build.outputs.folder, runner.temp)
      with:
        path: ${{ steps.build.outputs.folder }}
        key: ${{ steps.build.outputs.key }}

    - name: Build edgecut
      shell: bash
      env:
        FOLDER: ${{ steps.build.outputs.folder }}
      run: |
        if [ ! -f "$FOLDER/cli.cjs" ]; then node "$GITHUB_ACTION_PATH/scripts/build-check.mjs" "$FOLDER"; fi

    - name: Find the base
      id: base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        EVENT: ${{ github.event_name }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        TARGET: ${{ inputs.path }}
        TOKEN: ${{ github.token }}
      run: |
        if [ -d "$TARGET" ]; then cd -- "$TARGET"; else cd -- "$(dirname -- "$TARGET")"; fi
        if [ "$BASE" = none ]; then BASE=; fi
        if [ "$BASE" = auto ]; then
          BASE=$EVENT_BASE
          # A pull request is checked out as a merge into its branch's tip, which can be newer than the event says.
          parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')
          if [ "$EVENT" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ] && [ "$(wc -w <<< "$parents")" -eq 2 ]; then
            BASE=${parents%% *}
          fi
          if [ -n "$BASE" ] && ! git cat-file -e "$BASE^{commit}" 2> /dev/null; then
            # The token serves a checkout that kept no credentials. The empty value first drops a header that was kept.
            header="http.$GITHUB_SERVER_URL/.extraheader"
            GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$header \
              GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')" \
              git fetch --quiet --no-tags --depth=1 origin "$BASE"
          fi
        fi
        echo "ref=${BASE%%$'\n'*}" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      env:
        BASE: ${{ steps.base.outputs.ref }}
        EVENT: ${{ github.event_name }}
        EVENT_ACTION: ${{ github.event.action }}
        ADDED_LABEL: ${{ github.event.label.name }}
        TRUST_LABEL: ${{ inputs.trust-label }}
        FOLDER: ${{ steps.build.outputs.folder }}
        FAIL_ON: ${{ inputs.fail-on }}
        HTML: ${{ inputs.html }}
        SARIF: ${{ inputs.sarif }}
        TARGET: ${{ inputs.path }}
      run: |
        # It takes a role in the repository to add a label, or to put a pull request in the merge queue.
        trust=
        if [ "$EVENT_ACTION" = labeled ] && [ "$ADDED_LABEL" = "$TRUST_LABEL" ]; then trust=--trust-edits; fi
        if [ "$EVENT" = merge_group ]; then trust=--trust-edits; fi
        summary=$(mktemp)
        reports=("--also=markdown=$summary" ${SARIF:+"--also=sarif=$SARIF"} ${HTML:+"--also=html=$HTML"})
        # Text from the checked files must not be read as workflow commands.
        pause=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$pause"
        status=0
        node "$FOLDER/cli.cjs" check "--fail-on=$FAIL_ON" ${BASE:+"--base=$BASE" $trust} "${reports[@]}" -- "$TARGET" || status=$?
        echo "::$pause::"
        cat "$summary" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
