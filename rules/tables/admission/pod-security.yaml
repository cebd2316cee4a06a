# The Pod Security Standards. Each row is about the fields at one path:
#   level     the laxest level that has it
#   pins      the pinned versions that have it, as in api-types.txt; all if left out
#   path      from the pod, or from each container if it starts with `container`. A step with `*` is a pattern for
#             the keys of a map or the positions in a list
# With none of the next four, it may not be set at all.
#   allowed   patterns for the values that it may have; `allowed_from` adds values, each from a later pin on
#   refused   the values that it may not have
#   keys      the keys that it may have
#   holds     an entry that it must have
#   required  it must be set, and this is the value to suggest. With `inherited`, the pod's own setting will do
#   windows, user_namespace   the pin from which Windows pods, or those with `hostUsers: false`, are exempt
- {level: baseline, path: [spec, hostNetwork]}
- {level: baseline, path: [spec, hostPID]}
- {level: baseline, path: [spec, hostIPC]}
- {level: baseline, path: [container, securityContext, privileged], refused: [true]}
- {level: baseline, path: [spec, securityContext, windowsOptions, hostProcess], refused: [true]}
- {level: baseline, path: [container, securityContext, windowsOptions, hostProcess], refused: [true]}
- {level: baseline, path: [spec, volumes, "*", hostPath]}
- {level: baseline, path: [container, ports, "*", hostPort]}
- level: baseline
  path: [container, securityContext, capabilities, add, "*"]
  allowed: [AUDIT_WRITE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, MKNOD, NET_BIND_SERVICE, SETFCAP, SETGID, SETPCAP,
            SETUID, SYS_CHROOT]
- {level: baseline, path: [container, securityContext, procMount], allowed: [Default], user_namespace: 35}

- {level: baseline, pins: 34-, path: [container, "*Probe", httpGet, host]}
- {level: baseline, pins: 34-, path: [container, "*Probe", tcpSocket, host]}
- {level: baseline, pins: 34-, path: [container, lifecycle, "*", httpGet, host]}
- {level: baseline, pins: 34-, path: [container, lifecycle, "*", tcpSocket, host]}

- level: baseline
  path: [metadata, annotations, container.apparmor.security.beta.kubernetes.io/*]
  allowed: ["", runtime/default, localhost/*]
- {level: baseline, path: [spec, securityContext, appArmorProfile, type], allowed: &confined [RuntimeDefault, Localhost]}
- {level: baseline, path: [container, securityContext, appArmorProfile, type], allowed: *confined}

- {level: baseline, path: [spec, securityContext, seLinuxOptions, user]}
- {level: baseline, path: [spec, securityContext, seLinuxOptions, role]}
- {level: baseline, path: [container, securityContext, seLinuxOptions, user]}
- {level: baseline, path: [container, securityContext, seLinuxOptions, role]}
- level: baseline
  path: [spec, securityContext, seLinuxOptions, type]
  allowed: &selinux [container_t, container_init_t, container_kvm_t]
  allowed_from: &later_selinux {container_engine_t: 31}
- {level: baseline, path: [container, securityContext, seLinuxOptions, type], allowed: *selinux, allowed_from: *later_selinux}

- level: baseline
  pins: "-18"
  path: [metadata, annotations, seccomp.security.alpha.kubernetes.io/pod]
  allowed: &seccomp [runtime/default, docker/default, localhost/*]
- {level: baseline, pins: "-18", path: [metadata, annotations, container.seccomp.security.alpha.kubernetes.io/*], allowed: *seccomp}
- {level: baseline, pins: 19-, path: [spec, securityContext, seccompProfile, type], allowed: *confined}
- {level: baseline, pins: 19-, path: [container, securityContext, seccompProfile, type], allowed: *confined}

- level: baseline
  path: [spec, securityContext, sysctls, "*", name]
  allowed: [kernel.shm_rmid_forced, net.ipv4.ip_local_port_range, net.ipv4.tcp_syncookies, net.ipv4.ping_group_range,
            net.ipv4.ip_unprivileged_port_start]
  allowed_from:
    net.ipv4.ip_local_reserved_ports: 27
    net.ipv4.tcp_keepalive_time: 29
    net.ipv4.tcp_keepalive_intvl: 29
    net.ipv4.tcp_keepalive_probes: 29
    net.ipv4.tcp_fin_timeout: 29
    net.ipv4.tcp_rmem: 32
    net.ipv4.tcp_wmem: 32
    net.ipv4.tcp_slow_start_after_idle: 37
    net.ipv4.tcp_notsent_lowat: 37

- level: restricted
  path: [spec, volumes, "*"]
  keys: [name, configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected, secret]
- level: restricted
  pins: 8-
  path: [container, securityContext, allowPrivilegeEscalation]
  refused: [true]
  required: false
  windows: 25
- {level: restricted, pins: 22-, path: [container, securityContext, capabilities, drop], holds: ALL, required: [ALL], windows: 25}
- {level: restricted, pins: 22-, path: [container, securityContext, capabilities, add, "*"], allowed: [NET_BIND_SERVICE], windows: 25}
- {level: restricted, pins: 35-, path: [container, securityContext, procMount], allowed: [Default]}
- {level: restricted, path: [spec, securityContext, runAsNonRoot], refused: [false], user_namespace: 35}
- level: restricted
  path: [container, securityContext, runAsNonRoot]
  refused: [false]
  required: true
  inherited: true
  user_namespace: 35
- {level: restricted, pins: 23-, path: [spec, securityContext, runAsUser], refused: [0], user_namespace: 35}
- {level: restricted, pins: 23-, path: [container, securityContext, runAsUser], refused: [0], user_namespace: 35}
- level: restricted
  pins: 19-
  path: [container, securityContext, seccompProfile, type]
  allowed: *confined
  required: RuntimeDefault
  inherited: true
  windows: 25
