# What lintkit 0.1.0 offered. Later versions may add to it, and may not take from it, so this file does not change.
options: # of each command; `=` marks one that takes a value, and `=...` one that may be repeated
  check: [--changed, --kube-version=..., --helm-version=, --values=..., -f=..., --set=..., --set-string=...,
    --set-json=..., --set-file=..., --set-literal=..., --namespace=, -n=, --release-name=, --no-hooks, --crds=...,
    --build-dependencies, --pull, --plain-http, --config=, --no-config, --output=, -o=, --format=, --fail-on=,
    --allow-empty, --no-ci-values, --baseline=, --write-baseline=, --jobs=, -j=, --shard=]
  diff: [--against=, --kube-version=..., --helm-version=, --values=..., -f=..., --set=..., --set-string=...,
    --set-json=..., --set-file=..., --set-literal=..., --namespace=, -n=, --release-name=, --no-hooks, --crds=...,
    --build-dependencies, --pull, --plain-http, --config=, --no-config, --output=, -o=, --old-values=..., --old-set=...,
    --old-set-string=..., --new-values=..., --new-set=..., --new-set-string=..., --format=, --fail-on=, --allow-empty,
    --no-ci-values, --baseline=, --write-baseline=, --jobs=, -j=, --shard=]
  plan: [--format=, --kube-version=..., --helm-version=, --values=..., -f=..., --set=..., --set-string=...,
    --set-json=..., --set-file=..., --set-literal=..., --namespace=, -n=, --release-name=, --no-hooks, --crds=...,
    --build-dependencies, --pull, --plain-http, --config=, --no-config, --output=, -o=, --old-values=..., --old-set=...,
    --old-set-string=..., --new-values=..., --new-set=..., --new-set-string=...]
  graph: [--format=, --kube-version=..., --helm-version=, --values=..., -f=..., --set=..., --set-string=...,
    --set-json=..., --set-file=..., --set-literal=..., --namespace=, -n=, --release-name=, --no-hooks, --crds=...,
    --build-dependencies, --pull, --plain-http, --config=, --no-config, --output=, -o=]
  versions: [--format=, --kube-version=..., --helm-version=, --values=..., -f=..., --set=..., --set-string=...,
    --set-json=..., --set-file=..., --set-literal=..., --namespace=, -n=, --release-name=, --no-hooks, --crds=...,
    --build-dependencies, --pull, --plain-http, --config=, --no-config, --output=, -o=]
  rules: []
  explain: []
  install-helm: []
  completion: []
choices:
  check format: [text, json, sarif, github, gitlab, junit, markdown]
  check fail_on: [error, warning, note, never]
  diff format: [text, json, sarif, github, gitlab, junit, markdown]
  diff fail_on: [error, warning, note, never]
  plan format: [markdown, sh]
  graph format: [mermaid, dot]
  versions format: [text, markdown, json]
  completion shell: [bash, zsh, fish]
rules: [app-version-mismatch, chart-removed, copied-identity, crd-breaking-change, crd-defaults-unpruned, crd-invalid,
  crd-invalid-default, crd-invalid-rule, crd-non-structural, crd-not-upgraded, crd-version-dropped, dangling-reference,
  data-loss, dependency-missing, deprecated-api, duplicate-key, duplicate-object, hook-ignored, hook-too-early,
  immutable-field, invalid-label, invalid-name, invalid-port, invalid-probe, invalid-resources, invalid-schedule,
  invalid-value, invalid-yaml, kind-not-served, kube-version-unsupported, merge-refused, merge-surprise, missing-field,
  mount-without-volume, needs-adoption, next-upgrade-fails, not-an-object, not-checked, object-too-large,
  port-not-declared, release-too-large, removed-api, render-failed, resource-invalid, resource-rule-failed,
  rule-not-evaluated, secret-regenerated, selector-drops-pods, selector-mismatch, selector-no-match, selector-overlap,
  stale-ignore, unavailable-api, unknown-field, unknown-kind, values-invalid, wrong-type]
fields: # of the Python API's named tuples, in order
  Finding: [rule, severity, message, help, object, field, place, related, notes, settings]
  ObjectId: [api_version, kind, namespace, name]
  Options: [kube_version, helm_version, values, old_values, new_values, namespace, release_name, no_hooks, no_ci_values,
    crds, allow_empty, config, baseline, pull, plain_http, build_dependencies, jobs]
  Report: [findings, objects, suppressed, skipped, kube_versions, deployers, is_upgrade]
  Values: [files, set, set_string, set_json, set_file, set_literal]
