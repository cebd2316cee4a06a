# The server's own checks are the same for every client, so each case names one.
- id: selector-other-value
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: c}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error selector-mismatch spec.template.metadata.labels
- id: selector-extra-key
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b, c: d}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error selector-mismatch spec.template.metadata.labels
- id: selector-empty
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error selector-mismatch spec.selector
- id: selector-excludes
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error selector-mismatch spec.template.metadata.labels
- id: selector-bad-value
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchExpressions: [{key: a, operator: In, values: [b, "c d"]}]}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-label spec.selector.matchExpressions[0].values[1]
- id: rolling-both-zero
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, strategy: {rollingUpdate: {maxSurge: "0%", maxUnavailable: 0}}}
  verdict: rejected
  findings:
    - error invalid-value spec.strategy.rollingUpdate.maxUnavailable
- id: rolling-count-quoted
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, strategy: {rollingUpdate: {maxSurge: "1"}}}
  verdict: rejected
  findings:
    - error invalid-value spec.strategy.rollingUpdate.maxSurge
- id: recreate-with-rolling
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}}
  verdict: rejected
  findings:
    - error invalid-value spec.strategy.rollingUpdate
- id: ready-over-deadline
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, minReadySeconds: 600}
  verdict: rejected
  findings:
    - error invalid-value spec.progressDeadlineSeconds
- id: deployment-never-restarts
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error invalid-value spec.template.spec.restartPolicy
- id: daemon-surge
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1}}}
  verdict: rejected
  findings:
    - error invalid-value spec.updateStrategy.rollingUpdate.maxSurge
- id: stateful-service-dotted
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a.b, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-name spec.serviceName
- id: stateful-claim-no-size
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]}
  verdict: rejected
  findings:
    - error missing-field spec.volumeClaimTemplates[0].spec.resources.requests.storage
- id: stateful-claim-no-name
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
  verdict: rejected
  findings:
    - error missing-field spec.volumeClaimTemplates[0].metadata.name
- id: stateful-claim-dotted
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a.b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
  verdict: rejected
  findings:
    - error invalid-name spec.volumeClaimTemplates[0].metadata.name
- id: stateful-retention-bad
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, persistentVolumeClaimRetentionPolicy: {whenDeleted: a}}
  verdict: rejected
  findings:
    - error invalid-value spec.persistentVolumeClaimRetentionPolicy.whenDeleted
- id: stateful-ready-negative
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, minReadySeconds: -1}
  verdict: rejected
  findings:
    - error invalid-value spec.minReadySeconds
- id: stateful-name-dotted
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a.b}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: stateful-mount-no-claim
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a"}]}]}}}
  verdict: rejected
  findings:
    - error mount-without-volume spec.template.spec.containers[0].volumeMounts[0].name
- id: job-own-selector
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, selector: {matchLabels: {a: b}}}
  verdict: rejected
  findings:
    - error selector-mismatch spec.selector
- id: job-manual-no-selector
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, manualSelector: true}
  verdict: rejected
  findings:
    - error selector-mismatch spec.selector
- id: job-restart-default
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-value spec.template.spec.restartPolicy
- id: job-name-label
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {metadata: {labels: {job-name: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-label spec.template.metadata.labels.job-name
- id: job-uid-label
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {metadata: {labels: {controller-uid: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-label spec.template.metadata.labels.controller-uid
- id: job-indexed-no-completions
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, parallelism: 2}
  verdict: rejected
  findings:
    - error missing-field spec.completions
- id: job-per-index-plain
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, backoffLimitPerIndex: 1}
  verdict: rejected
  findings:
    - error invalid-value spec.backoffLimitPerIndex
- id: job-ttl-negative
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, ttlSecondsAfterFinished: -1}
  verdict: rejected
  findings:
    - error invalid-value spec.ttlSecondsAfterFinished
- id: job-replacement-bad
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, podReplacementPolicy: a}
  verdict: rejected
  findings:
    - error invalid-value spec.podReplacementPolicy
- id: job-managed-by
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, managedBy: a}
  verdict: rejected
  findings:
    - error invalid-name spec.managedBy
- id: job-exit-zero
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]}}
  verdict: rejected
  findings:
    - error invalid-value spec.podFailurePolicy.rules[0].onExitCodes.values
- id: job-success-plain
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, successPolicy: {rules: [{succeededCount: 1}]}}
  verdict: rejected
  findings:
    - error invalid-value spec.successPolicy
- id: job-success-index
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededIndexes: "0-2"}]}}
  verdict: rejected
  findings:
    - error invalid-value spec.successPolicy.rules[0].succeededIndexes
- id: job-name-long
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: job-indexed-dotted
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a.b}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, completions: 2}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: cron-six-fields
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-sunday-seven
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 3 * * 7", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-backwards
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 3 * * fri-mon", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-zero-step
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "*/0 * * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-every-days
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@every 1d", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-reboot
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@reboot", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-zone-prefix
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-zone-twice
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: UTC}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: cron-zone-unknown
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Europe/Munich}
  verdict: rejected
  findings:
    - error invalid-schedule spec.timeZone
- id: cron-zone-lower
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: utc}
  verdict: rejected
  findings:
    - error invalid-schedule spec.timeZone
- id: cron-zone-local
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Local}
  verdict: rejected
  findings:
    - error invalid-schedule spec.timeZone
- id: cron-zone-empty
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: ""}
  verdict: rejected
  findings:
    - error invalid-schedule spec.timeZone
- id: cron-name-long
  helm: "4"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: cron-manual
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, manualSelector: true}}}
  verdict: rejected
  findings:
    - error invalid-value spec.jobTemplate.spec.manualSelector
- id: look-alikes
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: daemon-surge-alone}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: daemon-on-delete-rolling}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 0}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-twice}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}, {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-bad-label}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a, labels: {a: "b c"}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-history-negative}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, revisionHistoryLimit: -1}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-unavailable-zero}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-replaces-volume}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a"}]}], volumes: [{name: a, secret: {}}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-empty-selector}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, selector: {}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, selector: {matchLabels: {job-name: a}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-manual-empty}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, manualSelector: true, selector: {}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-odd-but-valid}
    spec: {schedule: "5/10 *-3 ? JAN-mar,, sun", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-every}
    spec: {schedule: "@every 1h30m", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-link}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: US/Eastern}
  verdict: accepted
  findings:
    - warning selector-overlap spec.selector
- id: job-success-no-indexes
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededIndexes: "", succeededCount: 1}]}, template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error invalid-value spec.successPolicy.rules[0].succeededCount
