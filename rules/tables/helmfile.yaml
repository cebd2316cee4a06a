# What helmfile 1.5 says and does.

# The top-level keys of a state file. helmfile refuses any other.
state_keys: [apiVersions, bases, chart, commonLabels, defaultInherit, environments, helmBinary, helmDefaults, helmfiles, hooks,
  kubeContext, kubeVersion, kustomizeBinary, llm, lockFilePath, missingFileHandler, missingFileHandlerConfig, namespace,
  releases, repositories, templates, values]

failures:
  # The helmfile needs something from outside the repository. A reason reads on after "was not checked: ".
  out_of_sight:
    - pattern: 'error calling (exec|envExec):'
      reason: 'it runs a program with `\1`, which lintkit does not allow'
    - pattern: 'error calling (readFile|readDir|readDirEntries):'
      reason: 'it calls `\1`, which helmfile turns off together with `exec`'
    - pattern: 'remote sources are disabled'
      reason: 'it uses a remote file, which lintkit does not let helmfile download'
    - pattern: 'required env var `(\w+)` is not set'
      reason: 'it needs the environment variable \1'
      help: Set the variable where lintkit runs.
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

# Settings of a release that change its objects after the chart has made them, and that lintkit does not carry out.
not_applied: [dependencies, forceNamespace, postRenderer, transformers]
