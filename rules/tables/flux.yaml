# What Flux does, from its source.

# What source-controller leaves out of an artifact if no pattern is given (fluxcd/pkg, sourceignore/sourceignore.go).
ignored_by_default:
  ["*.jpg", "*.jpeg", "*.gif", "*.png", "*.wmv", "*.flv", "*.tar.gz", "*.zip", .github/, .circleci/, .travis.yml,
   .gitlab-ci.yml, appveyor.yml, .drone.yml, cloudbuild.yaml, codeship-services.yml, codeship-steps.yml,
   "**/.goreleaser.yml", "**/.sops.yaml", "**/.flux.yaml"]

# Built-in kinds that kustomize-controller does not decode before it applies them (fluxcd/pkg, ssa/normalize).
sent_as_written: [APIService, ClusterRole, CustomResourceDefinition, Role]

# Fields that say when and how patiently Flux works, and not what it deploys. A change of one upgrades nothing.
timing:
  [cleanupOnFail, dependsOn, disableWait, disableWaitForJobs, driftDetection, healthCheckExprs, interval, maxHistory,
   remediation, retryInterval, rollback, strategy, test, timeout, wait, waitStrategy]

# The keys that Flux keeps of the kustomization at `spec.path` (kustomize, api/types). A list has its items' shape.
# Where `text` is wanted, a number or a boolean becomes text. `any` is passed on as it is.
kustomization:
  apiVersion: any
  kind: any
  metadata: {name: text, namespace: text, labels: &texts {"*": text}, annotations: *texts}
  resources: text
  bases: text
  components: text
  crds: any
  configurations: any
  openapi: any
  namespace: text
  namePrefix: text
  nameSuffix: text
  commonLabels: *texts
  commonAnnotations: *texts
  labels: {pairs: *texts, includeSelectors: any, includeTemplates: any, includeVolumeClaimTemplates: any, fields: any}
  patches: &patch
    path: text
    patch: any
    options: any
    target:
      {group: text, version: text, kind: text, name: text, namespace: text, labelSelector: text, annotationSelector: text}
  patchesJson6902: *patch
  patchesStrategicMerge: any
  images: &image {name: text, newName: text, newTag: text, tagSuffix: text, digest: text}
  imageTags: *image
  replicas: {name: text, count: any}
  replacements: any
  vars: any
  sortOptions: any
  generatorOptions: &options {labels: *texts, annotations: *texts, disableNameSuffixHash: any, immutable: any}
  configMapGenerator:
    {name: text, namespace: text, behavior: any, literals: any, files: any, envs: any, env: any, options: *options}
  secretGenerator:
    {name: text, namespace: text, behavior: any, literals: any, files: any, envs: any, env: any, options: *options,
     type: any}
  helmGlobals: any
  helmCharts: any
  helmChartInflationGenerator: any
  generators: any
  transformers: any
  validators: any
  buildMetadata: any
