# What Flux does, from its source.

# What source-controller leaves out of an artifact, as far as it can be YAML (fluxcd/pkg, sourceignore/sourceignore.go).
ignored_by_default:
  [.github/, .circleci/, .travis.yml, .gitlab-ci.yml, appveyor.yml, .drone.yml, cloudbuild.yaml, codeship-services.yml,
   codeship-steps.yml, "**/.goreleaser.yml", "**/.sops.yaml", "**/.flux.yaml"]

# Fields that the beta versions of its APIs had, and the stable ones lack.
only_in_beta_versions:
  [accessFrom, gitImplementation, patchesJson6902, patchesStrategicMerge, validation, valuesFile]

# Fields that say when and how patiently Flux works, and not what it deploys. A change of one upgrades nothing.
timing:
  [cleanupOnFail, dependsOn, disableWait, disableWaitForJobs, driftDetection, healthCheckExprs, healthChecks, interval,
   maxHistory, remediation, retryInterval, rollback, strategy, test, timeout, wait, waitStrategy]
