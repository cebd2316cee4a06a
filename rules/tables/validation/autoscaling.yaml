Autoscaler:
  fields:
    spec: {is: Spec, always: true}
Spec:
  required: [maxReplicas]
  fields:
    scaleTargetRef: {is: Reference, always: true, code: workloads.scale_target}
    minReplicas: {min: 0}
    maxReplicas: {min: 1}
    metrics: [Metric]
    behavior: Behavior
  code: [workloads.replica_range, workloads.scale_to_zero]
Reference:
  required: [kind, name]
  fields: {kind: path-segment, name: path-segment}
Metric:
  required: [type]
  at_most_one: [resource, containerResource, pods, object, external]
  fields:
    type: {enum: [Resource, Pods, Object, External], enum_since: {ContainerResource: 27}}
    resource: {is: Resource, required_if: {type: [Resource]}}
    containerResource: {is: ContainerResource, required_if: {type: [ContainerResource]}, since: 27}
    pods: {is: Pods, required_if: {type: [Pods]}}
    object: {is: Object, required_if: {type: [Object]}}
    external: {is: External, required_if: {type: [External]}}
Resource:
  required: [name]
  fields:
    target: {is: ResourceTarget, always: true}
ContainerResource:
  like: Resource
  required: [name, container]
  fields:
    name: {code: resources.container_resource}
    container: dns-label
Pods:
  fields:
    metric: {is: MetricName, always: true}
    target: {is: PodsTarget, always: true}
Object:
  like: Pods
  fields:
    describedObject: {is: Reference, always: true, code: workloads.described_object}
    target: {is: ObjectTarget, always: true}
External:
  like: Pods
  fields:
    target: {is: ExternalTarget, always: true}
MetricName:
  required: [name]
  fields: {name: path-segment}
Target:
  required: [type]
  fields:
    type: {enum: [Utilization, Value, AverageValue]}
    value: &positive {code: workloads.positive}
    averageValue: *positive
    averageUtilization: {min: 1}
ResourceTarget: {like: Target, one_of: [averageUtilization, averageValue]}
PodsTarget: {like: Target, required: [type, averageValue]}
ObjectTarget: {like: Target, some_of: [value, averageValue]}
ExternalTarget: {like: Target, one_of: [value, averageValue]}
Behavior:
  fields: {scaleUp: Scaling, scaleDown: Scaling}
Scaling:
  fields:
    stabilizationWindowSeconds: {min: 0, max: 3600}
    selectPolicy: {enum: [Max, Min, Disabled]}
    policies: [Policy]
Policy:
  required: [type, value, periodSeconds]
  fields:
    type: {enum: [Pods, Percent]}
    value: {min: 1}
    periodSeconds: {min: 1, max: 1800}

AutoscalerV1:
  fields:
    spec: {is: SpecV1, always: true}
SpecV1:
  like: Spec
  fields:
    targetCPUUtilizationPercentage: {min: 1}

AutoscalerV2beta1:
  fields:
    spec: {is: BetaSpec, always: true}
BetaSpec:
  like: Spec
  fields: {metrics: [BetaMetric]}
BetaMetric:
  like: Metric
  fields:
    resource: {is: BetaResource, required_if: {type: [Resource]}}
    pods: {is: BetaPods, required_if: {type: [Pods]}}
    object: {is: BetaObject, required_if: {type: [Object]}}
    external: {is: BetaExternal, required_if: {type: [External]}}
BetaResource:
  required: [name]
  one_of: [targetAverageUtilization, targetAverageValue]
  fields:
    targetAverageUtilization: {min: 1}
    targetAverageValue: *positive
BetaPods:
  required: [metricName, targetAverageValue]
  fields: {metricName: path-segment, targetAverageValue: *positive}
BetaObject:
  required: [metricName, targetValue]
  fields:
    metricName: path-segment
    target: {is: Reference, always: true}
    targetValue: *positive
    averageValue: *positive
BetaExternal:
  required: [metricName]
  one_of: [targetValue, targetAverageValue]
  fields: {metricName: path-segment, targetValue: *positive, targetAverageValue: *positive}
