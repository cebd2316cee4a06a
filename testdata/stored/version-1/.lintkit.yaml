# Every key of version 1. Later releases must open this folder as it is.
version: 1
kube-versions: ["1.33", "1.34"]
helm-version: 3
namespace: shop
release-name: shop
values: [values.yaml]
set: [a=1]
set-string: [b=2]
value-sets:
  prod: {values: [values.yaml], set: [a=2], set-string: [b=3], charts: [charts/*]}
crds: [crds]
exclude: [vendor]
select: [invalid-port, invalid-name, stale-ignore, unknown-kind]
rules: {unknown-kind: error, deprecated-api: "off"}
ignore:
  - {rule: invalid-name, object: Service/Old*, path: k8s, reason: renamed with the next major version}
baseline: baseline.json
fail-on: note
