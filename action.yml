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
  explore:
    description: With true, also search for values that break the charts.
    default: "false"
  explore-args:
    description: More options for that search.
    default: ""
  comment:
    description: With true, keep one comment on the pull request up to date.
    default: "true"
  token:
    description: For the comment. One that may not write is no failure.
    default: ${{ github.token }}
  name:
    description: Of the artifact and the comment. Each use of this action in one workflow needs its own.
    default: lintkit

outputs:
  reports:
    description: The folder with report.md, report.html and report.json.
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  # Inputs reach the shell as variables only, never as its text.
  steps:
    - name: Install lintkit
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/lintkit"
        "$RUNNER_TEMP/lintkit/bin/pip" install --quiet "${GITHUB_ACTION_PATH}[helm]"
        command -v helm >/dev/null || "$RUNNER_TEMP/lintkit/bin/lintkit" install-helm
    - name: Run lintkit
      id: run
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_EXPLORE: ${{ inputs.explore }}
        INPUT_EXPLORE_ARGS: ${{ inputs.explore-args }}
      run: |
        paths=()
        while IFS= read -r line; do [[ -z $line ]] || paths+=("$line"); done <<<"$INPUT_PATHS"
        command=check against=()
        if [[ -n $INPUT_AGAINST ]]; then
          # A default checkout holds one commit, so the base has to be fetched.
          if ! git rev-parse --verify --quiet --end-of-options "$INPUT_AGAINST^{commit}" >/dev/null; then
            git fetch --quiet --depth=1 -- origin "$INPUT_AGAINST"
            INPUT_AGAINST=$(git rev-parse --short FETCH_HEAD)
          fi
          command=diff against=("--against=$INPUT_AGAINST")
        fi
        reports=$(mktemp -d "$RUNNER_TEMP/reports.XXXXXX") status=0
        echo "reports=$reports" >>"$GITHUB_OUTPUT"

        run() {
          local out=$reports/$2 options
          read -r -a options <<<"${3//$'\n'/ }"
          # This stays if lintkit stops, so that the comment does not keep an earlier commit's verdict.
          echo "### lintkit $1 could not finish: see the job's log" >"$out.md"
          "$RUNNER_TEMP/lintkit/bin/lintkit" "$1" "${against[@]}" --format github "${options[@]}" \
            --report "markdown=$out.md" --report "html=$out.html" --report "json=$out.json" -- "${paths[@]}" ||
            status=$(($? > status ? $? : status))
          { cat "$out.md"; echo; } >>"$GITHUB_STEP_SUMMARY"
        }
        run "$command" report "$INPUT_ARGS"
        if [[ $INPUT_EXPLORE == true ]]; then run explore explore "$INPUT_EXPLORE_ARGS"; fi
        exit "$status"
    - name: Offer the reports as an artifact
      id: upload
      if: ${{ !cancelled() && steps.run.outputs.reports }}
      continue-on-error: true
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.run.outputs.reports }}/*.html
        overwrite: true
    - name: Comment on the pull request
      if: ${{ !cancelled() && steps.run.outputs.reports && inputs.comment == 'true' }}
      continue-on-error: true
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_NAME: ${{ inputs.name }}
        REPORTS: ${{ steps.run.outputs.reports }}
        ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: |
        files=("$REPORTS/report.md")
        if [[ -f $REPORTS/explore.md ]]; then files+=("$REPORTS/explore.md"); fi
        "$RUNNER_TEMP/lintkit/bin/lintkit" comment "--name=$INPUT_NAME" "--link=$ARTIFACT_URL" "${files[@]}"
