edgecut:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The repository that you install edgecut from, pinned to a commit.
    EDGECUT_SOURCE: git+https://git.example.com/tools/edgecut.git#COMMIT
  before_script:
    - npm install --global --install-links "$EDGECUT_SOURCE"
  script:
    # A merged-results pipeline sets the first variable. A detached one sets just the second.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git cat-file -e "$base^{commit}" || git fetch --depth=1 origin "$base"
    - edgecut check --base "$base" --format html --output edgecut.html || [ $? -eq 1 ]
    - edgecut check --base "$base"
  artifacts:
    when: always
    paths: [edgecut.html]
