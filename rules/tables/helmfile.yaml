# What helmfile 1.5 says and does.

# The top-level keys of a state file. helmfile refuses any other.
state_keys: [apiVersions, bases, chart, commonLabels, defaultInherit, environments, helmBinary, helmDefaults, helmfiles, hooks,
  kubeContext, kubeVersion, kustomizeBinary, llm, lockFilePath, missingFileHandler, missingFileHandlerConfig, namespace,
  releases, repositories, templates, values]

failures:
  # The helmfile needs something from outside the repository. A reason reads on after "was not checked: ".
  unavailable:
    - pattern: 'error calling (exec|envExec):'
      reason: 'it runs a program with `\1`, which lintkit does not allow'
    - pattern: 'hook\[.*?\]: '
      reason: 'it has a hook that helmfile runs before it reads the releases, which lintkit does not allow'
      help: Write the hook's `events` as a plain list. lintkit then has helmfile pass over the hook.
    - pattern: 'locate: |panic: .*/pkg/remote|error downloading|socket: operation not permitted'
      reason: 'it uses a remote file or service, which lintkit does not let helmfile reach'
    - pattern: 'open (\S+): permission denied'
      reason: 'it reads \1, which lies outside the repository'
    - pattern: 'file matching "([^"]+)" does not exist'
      reason: 'it needs \1, which is not in the repository'
      help: Put the file there before lintkit runs, or name the other environments with --environment.
    - pattern: 'at <([^>]*)>: map has no entry for key'
      reason: 'its template reads \1, which the repository does not set in this environment'
      help: Set the value in the environment, or name another one with --environment.
  # Nothing from outside could mend these.
  certain:
    - 'field \S+ not found in type'
    - 'unknown field'
    - 'cannot unmarshal'
    - 'function "\w+" not defined'
    - 'duplicate release'
    - 'failed to read \S+: reading document at index'

# The options in helmDefaults.args and syncArgs that change what is deployed, and the setting that does the same.
options:
  --disable-openapi-validation: disableOpenAPIValidation
  --force: force
  --force-conflicts: forceConflicts
  --force-replace: force
  --kube-context: kubeContext
  --no-hooks: noHooks
  --post-renderer: postRenderer
  --server-side: serverSide
  --skip-crds: skipCRDs
  --skip-schema-validation: skipSchemaValidation
  --take-ownership: takeOwnership

# Settings of a release that change its objects after the chart has made them, and that lintkit does not carry out.
not_applied: [dependencies, forceNamespace, postRenderer, transformers]
