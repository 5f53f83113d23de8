edgecut:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # Where you install edgecut from.
    EDGECUT_REPOSITORY: https://git.example.com/tools/edgecut.git
    EDGECUT_COMMIT: COMMIT
  before_script:
    - git clone --quiet "$EDGECUT_REPOSITORY" /tmp/edgecut
    - (cd /tmp/edgecut && git checkout --quiet "$EDGECUT_COMMIT" && npm ci && npm link)
  script:
    # A merged-results pipeline sets the first variable. A detached one sets just the second.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git cat-file -e "$base^{commit}" || git fetch --depth=1 origin "$base"
    - edgecut check --base "$base" --format html --output edgecut.html || [ $? -eq 1 ]
    - edgecut check --base "$base"
  artifacts:
    when: always
    paths: [edgecut.html]
