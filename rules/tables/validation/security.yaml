PodContext:
  fields:
    runAsUser: &id {min: 0, max: 2147483647}
    runAsGroup: *id
    fsGroup: *id
    supplementalGroups: [*id]
    supplementalGroupsPolicy: {enum: [Merge, Strict], since: 33}
    fsGroupChangePolicy: {enum: [Always, OnRootMismatch], since: 20}
    seLinuxChangePolicy: {enum: [Recursive], enum_since: {MountOption: 37}, since: 33}
    sysctls: {each: Sysctl, unique: name}
    seccompProfile: {is: Seccomp, since: 19}
    appArmorProfile: {is: AppArmor, since: 30}
    windowsOptions: WindowsOptions
ContainerContext:
  fields:
    runAsUser: *id
    runAsGroup: *id
    procMount: {enum: [Default, Unmasked], since: 33}
    seccompProfile: {is: Seccomp, since: 19}
    appArmorProfile: {is: AppArmor, since: 30}
    windowsOptions: WindowsOptions
  code: [escalation]
Sysctl:
  required: [name]
  fields:
    name: {code: sysctl_name}
Seccomp:
  required: [type]
  fields:
    type: {enum: [RuntimeDefault, Localhost, Unconfined]}
    localhostProfile: {is: relative-path, only_if: {type: [Localhost]}, required_if: {type: [Localhost]}}
AppArmor:
  like: Seccomp
  fields:
    localhostProfile:
      {all: [trimmed, not-empty], longest: 4095, only_if: {type: [Localhost]}, required_if: {type: [Localhost]}}
WindowsOptions:
  fields:
    gmsaCredentialSpecName: dns-subdomain
    gmsaCredentialSpec: {is: not-empty, longest: 65536}
    runAsUserName: {code: windows_user}

# The fields that a pod may not have once it names its operating system.
not_on:
  linux:
    pod: []
    context: [windowsOptions]
  windows:
    pod: [hostPID, hostIPC, hostUsers, shareProcessNamespace, resources]
    context: [appArmorProfile, seLinuxOptions, seLinuxChangePolicy, seccompProfile, fsGroup, fsGroupChangePolicy, sysctls,
      runAsUser, runAsGroup, supplementalGroups, supplementalGroupsPolicy, capabilities, readOnlyRootFilesystem,
      privileged, allowPrivilegeEscalation, procMount]
# The kernel parameters that belong to a namespace which the pod may share with its host.
host_sysctls:
  hostNetwork: net\..*
  hostIPC: kernel\.(sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)|fs\.mqueue\..*
