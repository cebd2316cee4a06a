# Frozen fields of workloads, and changes that only look like them.
- id: immutable-selector-gains-key
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b, c: d}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b, c: d}}
      template:
        metadata: {labels: {a: b, c: d}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.selector.matchLabels.c

- id: immutable-selector-by-kubectl
  helm: "kubectl"
  old: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: c}}
      template:
        metadata: {labels: {a: c}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.selector.matchLabels.a

- id: immutable-selector-gains-empty-list
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}, matchExpressions: []}
      template:
        metadata: {labels: {a: b, c: d}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: immutable-service-name
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: other
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.serviceName

- id: immutable-claim-template-size
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      volumeClaimTemplates:
        - metadata: {name: d}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      volumeClaimTemplates:
        - metadata: {name: d}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.volumeClaimTemplates[0].spec.resources.requests.storage

- id: immutable-claim-template-empty-class
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      volumeClaimTemplates:
        - metadata: {name: d}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      volumeClaimTemplates:
        - metadata: {name: d}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.volumeClaimTemplates[0].spec.storageClassName

- id: immutable-claim-template-respelt
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      volumeClaimTemplates:
        - metadata: {name: d}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      podManagementPolicy: OrderedReady
      volumeClaimTemplates:
        - metadata: {name: d, annotations: null}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}, volumeMode: Filesystem}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: immutable-history-limit-before-1-33
  kube: "1.29"
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      revisionHistoryLimit: 3
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.revisionHistoryLimit

- id: immutable-history-limit
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      revisionHistoryLimit: 3
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: immutable-job-image
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:2"}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].image

- id: immutable-job-empty-security-context
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1", securityContext: {}}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].securityContext

- id: immutable-job-defaults-written
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      completions: 1
      template:
        spec: {containers: [{name: c, image: "i:1", imagePullPolicy: IfNotPresent, resources: {}}], restartPolicy: Never, hostNetwork: false, securityContext: {}}
  verdict: accepted

- id: immutable-job-drops-empty-labels
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        metadata: {labels: {}}
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.template.metadata.labels

- id: immutable-suspended-job-moves
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      suspend: true
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      suspend: true
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never, nodeSelector: {disk: ssd}}
  verdict: accepted

- id: immutable-suspended-job-drops-labels
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      suspend: true
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      suspend: true
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.template.metadata.labels

- id: immutable-indexed-job-scales
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  verdict: accepted

- id: immutable-indexed-job-scales-apart
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 2
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.completions

- id: immutable-job-that-expires
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      ttlSecondsAfterFinished: 3600
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      ttlSecondsAfterFinished: 7200
      template:
        spec: {containers: [{name: c, image: "i:1"}], restartPolicy: Never}
  verdict: accepted

- id: immutable-pod-image
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], activeDeadlineSeconds: 60}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:2"}], activeDeadlineSeconds: 30}
  verdict: accepted

- id: immutable-pod-env
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1", env: [{name: A}]}]}
  verdict: rejected
  findings:
    - error immutable-field spec.containers[0].env

- id: immutable-pod-deadline-raised
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], activeDeadlineSeconds: 30}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], activeDeadlineSeconds: 60}
  verdict: rejected
  findings:
    - error immutable-field spec.activeDeadlineSeconds

- id: immutable-pod-gains-toleration
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: a, operator: Exists}]}
  verdict: accepted

- id: immutable-pod-loses-toleration
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: a, operator: Exists}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error immutable-field spec.tolerations

- id: immutable-gated-pod-gains-node-selector
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], schedulingGates: [{name: a}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], nodeSelector: {disk: ssd}}
  verdict: accepted
