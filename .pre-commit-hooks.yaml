- id: lintkit
  name: lintkit
  description: Checks the chart or set of manifests that each changed file belongs to, once.
  entry: lintkit check --changed --allow-empty --quiet
  language: python
  require_serial: true

- id: lintkit-diff
  name: lintkit diff
  description: Holds what has changed against the last tag. For another base, give `--against REF` in args.
  entry: lintkit diff --against @last-tag --quiet
  language: python
  pass_filenames: false
  always_run: true

- id: lintkit-explore
  name: lintkit explore
  description: Searches the changed charts for values that the change breaks. For another base, give `--against REF` in args.
  entry: lintkit explore --against HEAD --quiet
  language: python
  files: (^|/)(templates/|values\.(yaml|schema\.json)$|Chart\.yaml$)
  pass_filenames: false
