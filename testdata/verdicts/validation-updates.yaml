# What an update may keep although a create would be refused, and what it may not.
- id: valid-to-invalid
  old: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {chart: shop-1.0.0}}}
  new: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {chart: shop-1.0.1+build}}}
  verdict: rejected
  findings:
    - error invalid-label metadata.labels.chart
- id: ingress-class-differs-on-update
  old: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}
    spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}
    spec: {ingressClassName: b, defaultBackend: {service: {name: a, port: {number: 80}}}}
  verdict: accepted
  findings:
    - warning invalid-value metadata.annotations[kubernetes.io/ingress.class]
- id: zone-in-schedule-kept
  old_kube: "1.25"
  kube: "1.29"
  helm: "3"
  old: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "CRON_TZ=UTC 0 4 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}
  verdict: accepted
  findings:
    - warning invalid-schedule spec.schedule
- id: broken-statefulset-kept
  old_kube: "1.33"
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: Web, image: "a:1"}]}}}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: Web, image: "a:2"}]}}}
  verdict: accepted
  findings:
    - warning invalid-name spec.template.spec.containers[0].name
- id: statefulset-broken-by-update
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: a}]}}}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: Web, image: a}]}}}
  verdict: rejected
  findings:
    - error invalid-name spec.template.spec.containers[0].name
- id: data-over-limit
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {a: {{ repeat 1048570 "x" }}, b: éééé}
  verdict: rejected
  findings:
    - error object-too-large data
- id: data-at-limit-once-decoded
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: a}
    data: {a: {{ repeat 1048576 "x" | b64enc }} }
  verdict: accepted
- id: beta-webhook-keeps-side-effects
  kube: "1.21"
  helm: "3"
  old: |
    apiVersion: admissionregistration.k8s.io/v1beta1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: Some, clientConfig: {service: {name: a, namespace: a}}}]
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: Some, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]
  verdict: accepted
  findings:
    - warning invalid-value webhooks[0].sideEffects
    - warning needs-adoption apiVersion
- id: beta-ingress-keeps-secret-name
  kube: "1.21"
  helm: "3"
  old: |
    apiVersion: networking.k8s.io/v1beta1
    kind: Ingress
    metadata: {name: a}
    spec: {tls: [{secretName: Shop_tls}], backend: {serviceName: a, servicePort: 80}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {tls: [{secretName: Shop_tls}], defaultBackend: {service: {name: a, port: {number: 81}}}}
  verdict: accepted
  findings:
    - warning invalid-name spec.tls[0].secretName
    - warning needs-adoption apiVersion
