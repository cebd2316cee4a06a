# Under Settings > CI/CD > Variables, set LINTKIT_URL to the git URL of lintkit.
# For the comment, also set GITLAB_TOKEN to a project access token with the scope `api`, and mask it.
lintkit:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - echo "### lintkit could not finish. See the job's log." > lintkit.md
    - pip install --quiet "git+$LINTKIT_URL" py-rattler
    - lintkit install-helm
    - git fetch --quiet --depth=1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - lintkit diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --report gitlab=gl-code-quality.json --report markdown=lintkit.md --report html=lintkit.html
  after_script:
    - lintkit comment --link "$CI_JOB_URL/artifacts/file/lintkit.html" lintkit.md
  artifacts:
    when: always
    paths: [lintkit.html]
    reports:
      codequality: gl-code-quality.json
