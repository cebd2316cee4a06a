# The fields of Flux's and Argo CD's kinds, from the CRDs of helm-controller 1.6, kustomize-controller 1.9,
# source-controller 1.9 and Argo CD 3.4.
# A key with no value may hold anything, and a list of one item describes every item.
helm.toolkit.fluxcd.io/HelmRelease:
  spec:
    chart: {metadata: {annotations, labels}, spec: {chart, ignoreMissingValuesFiles, interval, reconcileStrategy,
      sourceRef: {apiVersion, kind, name, namespace}, valuesFiles, verify: {provider, secretRef: {name}}, version}}
    chartRef: {apiVersion, kind, name, namespace}
    commonMetadata: {annotations, labels}
    dependsOn: [{name, namespace, readyExpr}]
    driftDetection: {ignore: [{paths, target: {annotationSelector, group, kind, labelSelector, name, namespace,
      version}}], mode}
    healthCheckExprs: [{apiVersion, current, failed, inProgress, kind}]
    install: {crds, createNamespace, disableHooks, disableOpenAPIValidation, disableSchemaValidation,
      disableTakeOwnership, disableWait, disableWaitForJobs, remediation: {ignoreTestFailures, remediateLastFailure,
      retries}, replace, serverSideApply, skipCRDs, strategy: {name, retryInterval}, timeout}
    interval:
    kubeConfig: {configMapRef: {name}, secretRef: {key, name}}
    maxHistory:
    persistentClient:
    postRenderStrategy:
    postRenderers: [{kustomize: {images: [{digest, name, newName, newTag}], patches: [{patch,
      target: {annotationSelector, group, kind, labelSelector, name, namespace, version}}]}}]
    releaseName:
    rollback: {cleanupOnFail, disableHooks, disableWait, disableWaitForJobs, force, recreate, serverSideApply,
      timeout}
    serviceAccountName:
    storageNamespace:
    suspend:
    targetNamespace:
    test: {enable, filters: [{exclude, name}], ignoreFailures, timeout}
    timeout:
    uninstall: {deletionPropagation, disableHooks, disableWait, keepHistory, timeout}
    upgrade: {chartNameChangeStrategy, cleanupOnFail, crds, disableHooks, disableOpenAPIValidation,
      disableSchemaValidation, disableTakeOwnership, disableWait, disableWaitForJobs, force, preserveValues,
      remediation: {ignoreTestFailures, remediateLastFailure, retries, strategy}, serverSideApply, strategy: {name,
      retryInterval}, timeout}
    values:
    valuesFrom: [{kind, literal, name, optional, targetPath, valuesKey}]
    waitStrategy: {name}
kustomize.toolkit.fluxcd.io/Kustomization:
  spec:
    buildMetadata:
    commonMetadata: {annotations, labels}
    components:
    decryption: {provider, secretRef: {name}, serviceAccountName}
    deletionPolicy:
    dependsOn: [{name, namespace, readyExpr}]
    force:
    healthCheckExprs: [{apiVersion, current, failed, inProgress, kind}]
    healthChecks: [{apiVersion, kind, name, namespace}]
    ignore: [{paths, target: {annotationSelector, group, kind, labelSelector, name, namespace, version}}]
    ignoreMissingComponents:
    images: [{digest, name, newName, newTag}]
    interval:
    kubeConfig: {configMapRef: {name}, secretRef: {key, name}}
    namePrefix:
    nameSuffix:
    patches: [{patch, target: {annotationSelector, group, kind, labelSelector, name, namespace, version}}]
    path:
    postBuild: {substitute, substituteFrom: [{kind, name, optional}], substituteStrategy}
    prune:
    retryInterval:
    serviceAccountName:
    sourceRef: {apiVersion, kind, name, namespace}
    suspend:
    targetNamespace:
    timeout:
    wait:
source.toolkit.fluxcd.io/Bucket:
  spec:
    bucketName:
    certSecretRef: {name}
    endpoint:
    ignore:
    insecure:
    interval:
    prefix:
    provider:
    proxySecretRef: {name}
    region:
    secretRef: {name}
    serviceAccountName:
    sts: {certSecretRef: {name}, endpoint, provider, secretRef: {name}}
    suspend:
    timeout:
source.toolkit.fluxcd.io/GitRepository:
  spec:
    ignore:
    include: [{fromPath, repository: {name}, toPath}]
    interval:
    provider:
    proxySecretRef: {name}
    recurseSubmodules:
    ref: {branch, commit, name, semver, tag}
    secretRef: {name}
    serviceAccountName:
    sparseCheckout:
    suspend:
    timeout:
    url:
    verify: {mode, secretRef: {name}}
source.toolkit.fluxcd.io/HelmChart:
  spec:
    chart:
    ignoreMissingValuesFiles:
    interval:
    reconcileStrategy:
    sourceRef: {apiVersion, kind, name}
    suspend:
    valuesFiles:
    verify: {matchOIDCIdentity: [{issuer, subject}], provider, secretRef: {name}}
    version:
source.toolkit.fluxcd.io/HelmRepository:
  spec:
    accessFrom: {namespaceSelectors: [{matchLabels}]}
    certSecretRef: {name}
    insecure:
    interval:
    passCredentials:
    provider:
    secretRef: {name}
    suspend:
    timeout:
    type:
    url:
source.toolkit.fluxcd.io/OCIRepository:
  spec:
    certSecretRef: {name}
    ignore:
    insecure:
    interval:
    layerSelector: {mediaType, operation}
    provider:
    proxySecretRef: {name}
    ref: {digest, semver, semverFilter, tag}
    secretRef: {name}
    serviceAccountName:
    suspend:
    timeout:
    url:
    verify: {matchOIDCIdentity: [{issuer, subject}], provider, secretRef: {name}, trustedRootSecretRef: {name}}
argoproj.io/Application:
  spec: &application
    destination: {name, namespace, server}
    ignoreDifferences: [{group, jqPathExpressions, jsonPointers, kind, managedFieldsManagers, name, namespace}]
    info: [{name, value}]
    project:
    revisionHistoryLimit:
    source: &source
      chart:
      directory: {exclude, include, jsonnet, recurse}
      helm: {apiVersions, fileParameters: [{name, path}], ignoreMissingValueFiles, kubeVersion, namespace,
        parameters: [{forceString, name, value}], passCredentials, releaseName, skipCrds, skipSchemaValidation,
        skipTests, valueFiles, values, valuesObject, version}
      kustomize: {apiVersions, commonAnnotations, commonAnnotationsEnvsubst, commonLabels, components,
        forceCommonAnnotations, forceCommonLabels, ignoreMissingComponents, images, kubeVersion, labelIncludeTemplates,
        labelWithoutSelector, namePrefix, nameSuffix, namespace, patches, replicas: [{count, name}], version}
      name:
      path:
      plugin: {env: [{name, value}], name, parameters}
      ref:
      repoURL:
      targetRevision:
    sourceHydrator:
    sources: [*source]
    syncPolicy: {automated: {allowEmpty, enabled, prune, selfHeal}, managedNamespaceMetadata: {annotations, labels},
      retry: {backoff: {duration, factor, maxDuration}, limit, refresh}, syncOptions}
argoproj.io/ApplicationSet:
  spec:
    applyNestedSelectors:
    generators:
      - clusterDecisionResource:
        clusters: {flatList, selector, template, values}
        git: {directories: [{exclude, path}], files: [{exclude, path}], pathParamPrefix, repoURL, requeueAfterSeconds,
          revision, template, values}
        list: {elements, elementsYaml, template}
        matrix: {generators, template}
        merge: {generators, mergeKeys, template}
        plugin:
        pullRequest:
        scmProvider:
        selector:
    goTemplate:
    goTemplateOptions:
    ignoreApplicationDifferences: [{jqPathExpressions, jsonPointers, name}]
    preservedFields: {annotations, labels}
    strategy: {deletionOrder, rollingSync, type}
    syncPolicy: {applicationsSync, preserveResourcesOnDeletion}
    template: {metadata: {annotations, finalizers, labels, name, namespace}, spec: *application}
    templatePatch:
