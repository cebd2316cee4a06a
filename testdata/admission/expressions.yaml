# What a policy says of one Pod. An entry is a validation's expression, or else the rest of a policy's spec.
pod:
  apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: web, tier: front}
  spec:
    hostNetwork: false
    containers:
      - name: main
        image: registry.example.test/web:1.2.3
        ports: [{containerPort: 8080}]
        resources: {limits: {cpu: 0.5, memory: 1024Mi}}
        livenessProbe: {httpGet: {port: 8080}}
      - {name: helper, image: busybox}

admits:
  # The object in the server's own form
  - object.spec.containers[0].resources.limits.cpu == '500m'
  - object.spec.containers[0].resources.requests.memory == '1Gi'
  - object.spec.containers[1].resources == {}
  - object.spec.containers[1].imagePullPolicy == 'Always'
  - object.spec.containers[0].livenessProbe.httpGet.port == 8080
  - "!has(object.spec.hostNetwork) && has(object.spec.securityContext)"
  - size(object.spec.tolerations) == 2 && object.spec.priority == 0
  - object.status.phase == 'Pending' && object.status.qosClass == 'Burstable'
  - object.metadata.namespace == 'default' && size(object.metadata.uid) == 36 && object.metadata.generation == 1
  - timestamp(object.metadata.creationTimestamp) > timestamp('1999-01-01T00:00:00Z')
  # The other variables
  - oldObject == null
  - "!has(oldObject.spec)"
  - "!oldObject.?spec.hasValue()"
  - request.operation == 'CREATE' && request.namespace == 'default' && request.name == object.metadata.name
  - request.kind.kind == 'Pod' && request.resource.resource == 'pods' && request.resource.group == ''
  - "!has(request.subResource)"
  - namespaceObject.metadata.name == 'default' && namespaceObject.status.phase == 'Active'
  - namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'default'
  - "!has(namespaceObject.metadata.annotations)"
  - {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: params == null}]}
  # Functions on values of no declared type
  - quantity(object.spec.containers[0].resources.limits.memory).isLessThan(quantity('2Gi'))
  - object.spec.containers[0].image.split(':')[1].matches('^[0-9.]+$')
  - semver(object.spec.containers[0].image.split(':')[1]).major() == 1
  - object.spec.containers[0].image.find('[a-z]+') == 'registry'
  - object.spec.containers.map(c, c.name).join(',') == 'main,helper'
  - object.spec.containers.map(c, size(c.name)).sum() == 10
  - sets.contains(object.metadata.labels.map(key, key), ['app'])
  - object.metadata.labels.all(key, value, value != '')
  - object.spec.containers.exists(i, c, i == 1 && c.name == 'helper')
  - object.spec.containers.transformList(i, c, c.name) == ['main', 'helper']
  - object.spec.terminationGracePeriodSeconds == 30.0 && object.spec.terminationGracePeriodSeconds < 30.5
  - string(object.spec.terminationGracePeriodSeconds) == '30'
  - "'%s has %d'.format([object.kind, size(object.spec.containers)]) == 'Pod has 2'"
  - object.kind.lowerAscii() == 'pod' && object.kind.indexOf('o') == 1
  - type(object.spec.containers) == list && type(object.spec) == map && type(object.kind) == string
  - (object.spec.containers + object.spec.?initContainers.orValue([])).size() == 2
  - object.metadata.?labels[?'app'].orValue('') == 'web' && object.metadata.?annotations['a'].orValue('') == ''
  - object.spec.containers.all(c, c.?securityContext.?privileged != optional.of(true))
  - object.spec.?nodeName.optMap(name, name + '!').orValue('none') == 'none'
  - object.spec.?dnsPolicy.optFlatMap(name, optional.of(name)).value() == 'ClusterFirst'
  - object.spec.containers.exists(c, true) && object.spec.?dnsPolicy.optMap(name, size(name)).value() == 12
  - object.metadata.labels.exists(key, true) && has(object.spec.containers)
  - object.kind != 1
  - "!has(object.kind.length)"
  # Errors that do no harm
  - object.spec.nothing == 1 || true
  - "!(object.spec.nothing == 1 && false)"
  - object.spec.containers.exists(c, c.ports[0].containerPort == 8080)
  - {failurePolicy: Ignore, validations: [{expression: object.spec.nothing == 1}]}
  - {validations: [{expression: "true", messageExpression: "'a' + object.spec.nothing"}]}
  - variables: [{name: broken, expression: object.spec.nothing}]
    validations: [{expression: "true ? true : variables.broken == 1"}]
  - matchConditions: [{name: a, expression: object.spec.nothing == 1}, {name: b, expression: "false"}]
    validations: [{expression: "false"}]
  - failurePolicy: Ignore
    matchConditions: [{name: a, expression: object.spec.nothing == 1}]
    validations: [{expression: "false"}]
  - auditAnnotations: [{key: a, valueExpression: "string(object.kind)"}, {key: b, valueExpression: "null"}]
  - matchConditions: [{name: a, expression: "has(namespaceObject.metadata) || namespaceObject != null"}]
    validations: [{expression: "false"}]
  # Variables
  - variables:
      - {name: named, expression: "object.spec.containers.exists(c, c.name == 'main')"}
      - {name: names, expression: "object.spec.containers.map(c, c.name)"}
      - {name: both, expression: "variables.named && size(variables.names) == 2"}
    validations: [{expression: "variables.names.exists(name, variables.both) && variables.named"}]
  - {variables: [{name: a, expression: "1"}], validations: [{expression: has(variables.a)}]}
  - variables: [{name: limit, expression: "object.spec.containers[1].?resources.?limits"}]
    validations: [{expression: "!variables.limit.hasValue()"}]
  - variables: [{name: most, expression: "quantity('2Gi')"}]
    validations: [{expression: "variables.most.isGreaterThan(quantity('1Gi'))"}]

refuses:
  - "false"
  - object.spec.hostNetwork == false
  - object.metadata.annotations.size() == 0
  - object.spec.containers.all(c, c.ports[0].containerPort == 8080)
  - object.spec.containers[0].resources.limits.cpu == '0.5'
  - object.spec.containers[0].resources.limits.cpu < 1
  - object.spec.containers[2].name != ''
  - object.spec.containers.all(c, c.image.contains(':'))
  - oldObject.spec.hostPID != true
  - request.subResource == ''
  - int(object.kind) == 0
  - quantity(object.kind).isInteger()
  - object.spec.terminationGracePeriodSeconds + 0.5 > 0
  - object.spec.terminationGracePeriodSeconds.startsWith('3')
  - size(object.spec.terminationGracePeriodSeconds) == 2
  - object.kind.all(letter, true)
  - object.spec.containers[0].livenessProbe.httpGet.port.matches('8')
  - namespaceObject.metadata.labels['team'] != ''
  - {failurePolicy: Ignore, validations: [{expression: object.spec.nothing == 1}, {expression: "false"}]}
  - {matchConditions: [{name: a, expression: object.spec.nothing == 1}], validations: [{expression: "true"}]}
  - matchConditions: [{name: a, expression: "namespaceObject.metadata.name == 'default'"}]
    validations: [{expression: "true"}]
  - auditAnnotations: [{key: a, valueExpression: "string(object.spec.nothing)"}]
  - {variables: [{name: broken, expression: object.spec.nothing}], validations: [{expression: variables.broken == 1}]}
  - {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: "params.data.a == 'b'"}]}

invalid:
  - object.spec.hostNetwork
  - object.spec.?hostNetwork.orValue(false)
  - "'text'"
  - self.spec != null
  - params.data.a == 'b'
  - object.kind.isShort()
  - request.nothing == ''
  - request.name == 1
  - namespaceObject.metadata.nothing == ''
  - variables.a == 1
  - "[1, 'a'].size() == 2"
  - "[object.kind, 'a'].size() == 2"
  - object.kind.matches('(')
  - object.kind ==
  - {validations: [{expression: "true", messageExpression: object.kind}]}
  - {validations: [{expression: "true", messageExpression: "string(authorizer.path('/').check('get').allowed())"}]}
  - {variables: [{name: a, expression: variables.b}, {name: b, expression: "1"}], validations: [{expression: "true"}]}
  - {variables: [{name: a, expression: "1"}], validations: [{expression: "variables.a == 'one'"}]}
  - {variables: [{name: a, expression: object.spec.hostPID}], validations: [{expression: variables.a}]}
  - variables: [{name: a, expression: "true"}]
    matchConditions: [{name: a, expression: variables.a}]
    validations: [{expression: "true"}]
  - auditAnnotations: [{key: a, valueExpression: "1"}]
