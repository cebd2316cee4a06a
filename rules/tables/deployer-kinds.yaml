# The `spec` of Flux's and Argo CD's own kinds, as of Flux 2.9 and Argo CD 3.5. Every cluster that they deploy serves
# these kinds, though few repositories hold the CRDs.
#
#   name        text                    name!       required
#   name: a|b   one of these words      name: [x]   a list of x
#   name: TYPE  text, bool, int, int-or-text, any, map (of texts), object (free in form), or a key of `patterns`

patterns:
  duration: {pattern: '^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$', help: "Write a duration such as 30s, 10m or 24h. There is no unit for days."}
  timeout: {pattern: '^([0-9]+(\.[0-9]+)?(ms|s|m))+$', help: "Write a duration such as 30s or 10m. Hours are not allowed here."}
  git-url: {pattern: '^(http|https|ssh)://', help: "Start it with https:// or ssh://, as in ssh://git@example.com/team/repo."}
  oci-url: {pattern: '^oci://', help: "Start it with oci://."}
  repository-url: {pattern: '^(http|https|oci)://', help: "Start it with https:// or oci://."}

# Fields that the beta versions of Flux's APIs had, and the stable ones lack.
only_in_beta_versions: [accessFrom, gitImplementation, patchesJson6902, patchesStrategicMerge, validation, valuesFile]

parts:
  - &ref {name!}
  - &far-ref {apiVersion, kind!, name!, namespace}
  - &marks {annotations: map, labels: map}
  - &selector {matchExpressions: [{key!, operator!, values: [text]}], matchLabels: map}
  - &target {annotationSelector, group, kind, labelSelector, name, namespace, version}
  - &patches [{patch!, target: *target}]
  - &ignored [{paths!: [text], target: *target}]
  - &images [{digest, name!, newName, newTag}]
  - &depends-on [{name!, namespace, readyExpr}]
  - &health [{apiVersion!, current!, failed, inProgress, kind}]
  - &kube-config {configMapRef: *ref, secretRef: {key, name!}}
  - &git-ref {branch, commit, name, semver, tag}
  - &access {namespaceSelectors!: [{matchLabels: map}]}
  - &cloud generic|aws|azure|gcp
  - &verify {matchOIDCIdentity: [{issuer!, subject!}], provider: cosign|notation, secretRef: *ref, trustedRootSecretRef: *ref}
  - &crds Skip|Create|CreateReplace
  - &applies enabled|disabled|auto
  - &strategy {name!: RemediateOnFailure|RetryOnFailure, retryInterval: duration}
  # The Flux Operator adds its own three kinds to these CRDs.
  - &flux-object
    {apiVersion, filter, matchLabels: map, name!, namespace,
     kind!: ArtifactGenerator|Bucket|ExternalArtifact|GitRepository|HelmChart|HelmRelease|HelmRepository|ImagePolicy|ImageRepository|ImageUpdateAutomation|Kustomization|OCIRepository|FluxInstance|ResourceSet|ResourceSetInputProvider}
  - &pair {name!, value!}
  - &variables [{code: bool, name!, value!}]
  - &group-kind {group!, kind!, name}
  - &secret-key {key!, secretName!}
  - &basic-auth {passwordRef!: *secret-key, username!}
  - &bearer {tokenRef!: *secret-key}
  - &ca {configMapName!, key!}
  - &source
    chart:
    directory: &directory
      {disableExtensionFilter: bool, exclude, include, jsonnet: {extVars: *variables, libs: [text], tlas: *variables}, recurse: bool}
    helm: &helm
      {apiVersions: [text], fileParameters: [{name, path}], ignoreMissingValueFiles: bool, kubeVersion, namespace,
       parameters: [{forceString: bool, name, value}], passCredentials: bool, releaseName, skipCrds: bool,
       skipSchemaValidation: bool, skipTests: bool, valueFiles: [text], values, valuesObject: object, version}
    kustomize: &kustomize
      {apiVersions: [text], commonAnnotations: map, commonAnnotationsEnvsubst: bool, commonLabels: map, components: [text],
       forceCommonAnnotations: bool, forceCommonLabels: bool, ignoreMissingComponents: bool, images: [text], kubeVersion,
       labelIncludeTemplates: bool, labelWithoutSelector: bool, namePrefix, nameSuffix, namespace,
       patches: [{options: object, patch, path, target: *target}], replicas: [{count!: int-or-text, name!}], version}
    name:
    path:
    plugin: &plugin {env: [*pair], name, parameters: [{array: [text], map: map, name, string}]}
    ref:
    repoURL!:
    tagPrefix:
    targetRevision:
  - &application
    destination!: {name, namespace, server}
    ignoreDifferences:
      - {group, jqPathExpressions: [text], jsonPointers: [text], kind!, managedFieldsManagers: [text], name, namespace}
    info: [*pair]
    project!:
    revisionHistoryLimit: int
    source: *source
    sourceHydrator:
      drySource!: {directory: *directory, helm: *helm, kustomize: *kustomize, path!, plugin: *plugin, repoURL!, targetRevision!}
      hydrateTo: {targetBranch!}
      syncSource!: {path!, repoURL, targetBranch!}
    sources: [*source]
    syncPolicy:
      automated: {allowEmpty: bool, enabled: bool, prune: bool, selfHeal: bool}
      managedNamespaceMetadata: *marks
      retry: {backoff: {duration, factor: int, maxDuration}, limit: int, refresh: bool}
      syncOptions: [text]
  - &template {metadata!: {annotations: map, finalizers: [text], labels: map, name, namespace}, spec!: *application}
  - &clusters {flatList: bool, selector: *selector, template: object, values: map}
  - &decisions {configMapRef!, labelSelector: *selector, name, requeueAfterSeconds: int, template: object, values: map}
  - &git
    {directories: [{exclude: bool, path!}], files: [{exclude: bool, path!}], pathParamPrefix, repoURL!,
     requeueAfterSeconds: int, revision!, template: object, values: map}
  - &list {elements: [any], elementsYaml, template: object}
  - &generator-plugin {configMapRef!: *ref, input: {parameters: object}, requeueAfterSeconds: int, template: object, values: map}
  - &pull-requests
    azuredevops: {api, labels: [text], organization!, project!, repo!, tokenRef: *secret-key}
    bitbucket: {api, basicAuth: *basic-auth, bearerToken: *bearer, owner!, repo!}
    bitbucketServer: {api!, basicAuth: *basic-auth, bearerToken: *bearer, caRef: *ca, insecure: bool, project!, repo!}
    continueOnRepoNotFoundError: bool
    filters: [{branchMatch, targetBranchMatch, titleMatch}]
    gitea: {api!, insecure: bool, labels: [text], owner!, repo!, tokenRef: *secret-key}
    github: {api, appSecretName, labels: [text], owner!, repo!, tokenRef: *secret-key}
    gitlab: {api, caRef: *ca, insecure: bool, labels: [text], project!, pullRequestState, tokenRef: *secret-key}
    requeueAfterSeconds: int
    template: object
    values: map
  - &repositories
    {awsCodeCommit: object, azureDevOps: object, bitbucket: object, bitbucketServer: object, cloneProtocol,
     filters: [{branchMatch, labelMatch, pathsDoNotExist: [text], pathsExist: [text], repositoryMatch}], gitea: object,
     github: object, gitlab: object, requeueAfterSeconds: int, template: object, values: map}
  - &inner-generators
    - {clusterDecisionResource: *decisions, clusters: *clusters, git: *git, list: *list, matrix: any, merge: any,
       plugin: *generator-plugin, pullRequest: *pull-requests, scmProvider: *repositories, selector: *selector}

kinds:
  argoproj.io/Application: *application
  argoproj.io/ApplicationSet:
    applyNestedSelectors: bool
    generators!:
      - {clusterDecisionResource: *decisions, clusters: *clusters, git: *git, list: *list,
         matrix: {generators!: *inner-generators, template: object},
         merge: {generators!: *inner-generators, mergeKeys!: [text], template: object},
         plugin: *generator-plugin, pullRequest: *pull-requests, scmProvider: *repositories, selector: *selector}
    goTemplate: bool
    goTemplateOptions: [text]
    ignoreApplicationDifferences: [{jqPathExpressions: [text], jsonPointers: [text], name}]
    preservedFields: {annotations: [text], labels: [text]}
    strategy:
      deletionOrder:
      rollingSync: {steps: [{matchExpressions: [{key, operator, values: [text]}], maxUpdate: int-or-text}]}
      type:
    syncPolicy: {applicationsSync: create-only|create-update|create-delete|sync, preserveResourcesOnDeletion: bool}
    template!: *template
    templatePatch:
  argoproj.io/AppProject:
    clusterResourceBlacklist: [*group-kind]
    clusterResourceWhitelist: [*group-kind]
    description:
    destinationServiceAccounts: [{defaultServiceAccount!, namespace, server!}]
    destinations: [{name, namespace, server}]
    namespaceResourceBlacklist: [{group!, kind!}]
    namespaceResourceWhitelist: [{group!, kind!}]
    orphanedResources: {ignore: [{group, kind, name}], warn: bool}
    permitOnlyProjectScopedClusters: bool
    roles: [{description, groups: [text], jwtTokens: [{exp: int, iat!: int, id}], name!, policies: [text]}]
    signatureKeys: [{keyID!}]
    sourceIntegrity: object
    sourceNamespaces: [text]
    sourceRepos: [text]
    syncWindows:
      - {andOperator: bool, applications: [text], clusters: [text], description, duration, kind, manualSync: bool,
         namespaces: [text], schedule, syncOverrun: bool, timeZone}

  helm.toolkit.fluxcd.io/HelmRelease:
    chart:
      metadata: *marks
      spec!:
        {chart!, ignoreMissingValuesFiles: bool, interval: duration, reconcileStrategy: ChartVersion|Revision,
         sourceRef!: {apiVersion, kind!: HelmRepository|GitRepository|Bucket, name!, namespace}, valuesFiles: [text],
         verify: {provider: cosign|notation, secretRef: *ref}, version}
    chartRef: {apiVersion, kind!: OCIRepository|HelmChart|ExternalArtifact, name!, namespace}
    commonMetadata: *marks
    dependsOn: *depends-on
    driftDetection: {ignore: *ignored, mode: enabled|warn|disabled}
    healthCheckExprs: *health
    install:
      {crds: *crds, createNamespace: bool, disableHooks: bool, disableOpenAPIValidation: bool, disableSchemaValidation: bool,
       disableTakeOwnership: bool, disableWait: bool, disableWaitForJobs: bool,
       remediation: {ignoreTestFailures: bool, remediateLastFailure: bool, retries: int}, replace: bool,
       serverSideApply: bool, skipCRDs: bool, strategy: *strategy, timeout: duration}
    interval!: duration
    kubeConfig: *kube-config
    maxHistory: int
    persistentClient: bool
    postRenderStrategy: nohooks|combined|separate
    postRenderers: [{kustomize: {images: *images, patches: *patches}}]
    releaseName:
    rollback:
      {cleanupOnFail: bool, disableHooks: bool, disableWait: bool, disableWaitForJobs: bool, force: bool, recreate: bool,
       serverSideApply: *applies, timeout: duration}
    serviceAccountName:
    storageNamespace:
    suspend: bool
    targetNamespace:
    test: {enable: bool, filters: [{exclude: bool, name!}], ignoreFailures: bool, timeout: duration}
    timeout: duration
    uninstall:
      {deletionPropagation: background|foreground|orphan, disableHooks: bool, disableWait: bool, keepHistory: bool,
       timeout: duration}
    upgrade:
      {chartNameChangeStrategy: InPlaceUpdate|Reinstall, cleanupOnFail: bool, crds: *crds, disableHooks: bool,
       disableOpenAPIValidation: bool, disableSchemaValidation: bool, disableTakeOwnership: bool, disableWait: bool,
       disableWaitForJobs: bool, force: bool, preserveValues: bool,
       remediation: {ignoreTestFailures: bool, remediateLastFailure: bool, retries: int, strategy: rollback|uninstall},
       serverSideApply: *applies, strategy: *strategy, timeout: duration}
    values: any
    valuesFrom: [{kind!: Secret|ConfigMap, literal: bool, name!, optional: bool, targetPath, valuesKey}]
    waitStrategy: {name!: poller|legacy}

  kustomize.toolkit.fluxcd.io/Kustomization:
    buildMetadata: [originAnnotations|transformerAnnotations]
    commonMetadata: *marks
    components: [text]
    decryption: {provider!, secretRef: *ref, serviceAccountName}
    deletionPolicy: MirrorPrune|Delete|Orphan|WaitForTermination
    dependsOn: *depends-on
    force: bool
    healthCheckExprs: *health
    healthChecks: [*far-ref]
    ignore: *ignored
    ignoreMissingComponents: bool
    images: *images
    interval!: duration
    kubeConfig: *kube-config
    namePrefix:
    nameSuffix:
    patches: *patches
    path:
    postBuild:
      substitute: map
      substituteFrom: [{kind!: Secret|ConfigMap, name!, optional: bool}]
      substituteStrategy: WithVariables|Always
    prune!: bool
    retryInterval: duration
    serviceAccountName:
    sourceRef!: {apiVersion, kind!: OCIRepository|GitRepository|Bucket|ExternalArtifact, name!, namespace}
    suspend: bool
    targetNamespace:
    timeout: duration
    wait: bool

  source.toolkit.fluxcd.io/Bucket:
    {bucketName!, certSecretRef: *ref, endpoint!, ignore, insecure: bool, interval!: duration, prefix, provider: *cloud,
     proxySecretRef: *ref, region, secretRef: *ref, serviceAccountName,
     sts: {certSecretRef: *ref, endpoint!, provider!: aws|ldap, secretRef: *ref}, suspend: bool, timeout: timeout}
  source.toolkit.fluxcd.io/GitRepository:
    {ignore, include: [{fromPath, repository!: *ref, toPath}], interval!: duration, provider: generic|aws|azure|github,
     proxySecretRef: *ref, recurseSubmodules: bool, ref: *git-ref, secretRef: *ref, serviceAccountName,
     sparseCheckout: [text], suspend: bool, timeout: timeout, url!: git-url,
     verify: {mode: head|HEAD|Tag|TagAndHEAD, secretRef!: *ref}}
  source.toolkit.fluxcd.io/HelmChart:
    {chart!, ignoreMissingValuesFiles: bool, interval!: duration, reconcileStrategy: ChartVersion|Revision,
     sourceRef!: {apiVersion, kind!: HelmRepository|GitRepository|Bucket, name!}, suspend: bool, valuesFiles: [text],
     verify: *verify, version}
  source.toolkit.fluxcd.io/HelmRepository:
    {accessFrom: *access, certSecretRef: *ref, insecure: bool, interval: duration, passCredentials: bool, provider: *cloud,
     secretRef: *ref, suspend: bool, timeout: timeout, type: default|oci, url!: repository-url}
  source.toolkit.fluxcd.io/OCIRepository:
    {certSecretRef: *ref, ignore, insecure: bool, interval!: duration, layerSelector: {mediaType, operation: extract|copy},
     provider: *cloud, proxySecretRef: *ref, ref: {digest, semver, semverFilter, tag}, secretRef: *ref, serviceAccountName,
     suspend: bool, timeout: timeout, url!: oci-url, verify: *verify}

  notification.toolkit.fluxcd.io/Alert:
    {eventMetadata: map, eventSeverity: info|error, eventSources!: [*flux-object], exclusionList: [text],
     inclusionList: [text], providerRef!: *ref, summary, suspend: bool}
  notification.toolkit.fluxcd.io/Provider:
    {address, certSecretRef: *ref, channel, commitStatusExpr, interval: duration, proxy, proxySecretRef: *ref,
     secretRef: *ref, serviceAccountName, suspend: bool, timeout: timeout, username,
     type!: alertmanager|azuredevops|azureeventhub|bitbucket|bitbucketserver|datadog|discord|generic|generic-hmac|gitea|giteapullrequestcomment|github|githubdispatch|githubpullrequestcomment|gitlab|gitlabmergerequestcomment|googlechat|googlepubsub|grafana|lark|matrix|msteams|nats|opsgenie|otel|pagerduty|rocket|sentry|slack|telegram|webex|zulip}
  notification.toolkit.fluxcd.io/Receiver:
    {events: [text], interval: duration, oidcProviders: [object], resourceFilter, resources!: [*flux-object], secretRef: *ref,
     suspend: bool, type!: acr|bitbucket|cdevents|dockerhub|gcr|generic|generic-hmac|generic-oidc|github|gitlab|harbor|nexus|quay}

  image.toolkit.fluxcd.io/ImageRepository:
    {accessFrom: *access, certSecretRef: *ref, exclusionList: [text], image!, insecure: bool, interval!: duration,
     provider: *cloud, proxySecretRef: *ref, secretRef: *ref, serviceAccountName, suspend: bool, timeout: timeout}
  image.toolkit.fluxcd.io/ImagePolicy:
    {digestReflectionPolicy: Always|IfNotPresent|Never, filterTags: {extract, pattern}, imageRepositoryRef!: {name!, namespace},
     interval: duration, policy!: {alphabetical: {order: asc|desc}, numerical: {order: asc|desc}, semver: {range!}},
     suspend: bool}
  image.toolkit.fluxcd.io/ImageUpdateAutomation:
    git:
      checkout: {ref!: *git-ref}
      commit!:
        {author!: {email!, name}, messageTemplate, messageTemplateValues: map, signingKey: {secretRef!: *ref, type: gpg|ssh}}
      push: {branch, options: map, refspec}
    interval!: duration
    policySelector: *selector
    sourceRef!: {apiVersion, kind, name!, namespace}
    suspend: bool
    update: {path, strategy}
