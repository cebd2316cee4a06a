# Set LINTKIT_URL to the git URL of lintkit, under Settings > CI/CD > Variables.
lintkit:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - pip install --quiet "git+$LINTKIT_URL" py-rattler
    - lintkit install-helm
    - git fetch --quiet --depth=1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - lintkit diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format gitlab --output gl-code-quality.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality.json
