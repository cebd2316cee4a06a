name: lintkit
description: A real cluster's verdict on Helm charts and Kubernetes manifests, with no cluster
branding: {icon: anchor, color: blue}

inputs:
  paths:
    description: What to check, one path a line.
    default: .
  against:
    description: The git ref to compare with. In a pull request this is its base; empty checks a fresh install.
    default: ${{ github.event.pull_request.base.sha }}
  args:
    description: More options, separated by white space.
    default: ""

runs:
  using: composite
  steps:
    - name: Install lintkit
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/lintkit"
        "$RUNNER_TEMP/lintkit/bin/pip" install --quiet "${GITHUB_ACTION_PATH}[helm]"
        command -v helm >/dev/null || "$RUNNER_TEMP/lintkit/bin/lintkit" install-helm
    - name: Run lintkit
      shell: bash
      # Inputs reach the shell as variables only, never as its text.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        paths=()
        while IFS= read -r line; do [[ -z $line ]] || paths+=("$line"); done <<<"$INPUT_PATHS"
        read -r -a options <<<"${INPUT_ARGS//$'\n'/ }"
        command=(check)
        if [[ -n $INPUT_AGAINST ]]; then
          # A default checkout holds one commit, so the base has to be fetched.
          if ! git rev-parse --verify --quiet --end-of-options "$INPUT_AGAINST^{commit}" >/dev/null; then
            git fetch --quiet --depth=1 -- origin "$INPUT_AGAINST"
            INPUT_AGAINST=$(git rev-parse --short FETCH_HEAD)
          fi
          command=(diff "--against=$INPUT_AGAINST")
        fi
        "$RUNNER_TEMP/lintkit/bin/lintkit" "${command[@]}" --format github "${options[@]}" -- "${paths[@]}"
