"""What is accepted and cannot work: each fault in the places where it can stand, and its look-alikes."""

import json

import pytest

import lintkit
from tests.support import chart, config_map, report, write

RBAC = "rbac.authorization.k8s.io/v1"
DIGEST = "sha256:" + "ab" * 32


def thing(api_version, kind, name, metadata=None, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}


def template(pod=None, app="web", **container):
    spec = {"containers": [{"name": "main", "image": "web:1", **container}], **(pod or {})}
    return {"metadata": {"labels": {"app": app}}, "spec": spec}


def web(pod=None, replicas=None, **container):
    spec = {"selector": {"matchLabels": {"app": "web"}}, "template": template(pod, **container)}
    return thing("apps/v1", "Deployment", "web", spec=spec | ({} if replicas is None else {"replicas": replicas}))


def job(**container):
    return thing(
        "batch/v1", "Job", "setup", spec={"template": template({"restartPolicy": "Never"}, "job", **container)}
    )


def service(name="web", port=80, target=8080):
    ports = [{"name": "front", "port": port, "targetPort": target}]
    return thing("v1", "Service", name, spec={"selector": {"app": "web"}, "ports": ports})


def text_of(*objects):
    return "---\n".join(json.dumps(each, indent=1) + "\n" for each in objects)


def warnings_of(path, *settings):
    options = lintkit.Options(namespace="shop", release_name="rel", values=lintkit.Values(set=settings))
    found = lintkit.check(path, options).findings
    assert [finding.message for finding in found if finding.severity == "error"] == []
    return [finding for finding in found if finding.severity == "warning"]


def warned(*objects):
    return [finding.rule for finding in warnings_of(write("all.yaml", text_of(*objects)))]


def warned_in_chart(*objects, settings=(), files=None):
    return [finding.rule for finding in warnings_of(chart("chart", text_of(*objects), files=files), *settings)]


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        ("web:", "its tag is empty"),
        (":1", '"" is no repository'),
        ("/web:1", '"/web" is no repository'),
        ("example.test//web", "is no repository"),
        ("example.test/Web:1", "capital letters"),
        ("https://example.test/web", "a scheme"),
        ("web:1.2e+06", "is no tag"),
        ("web:1:2", '"web:1" is no repository'),
        ("web:<no value>", "is no tag"),
        ("web:1 ", "is no tag"),
        ("web@", "its digest is empty"),
        ("web@sha256:abab", "is no digest"),
        (f"web:{DIGEST}", "is no repository"),
        ("a" * 256, "over 255"),
    ],
)
def test_malformed_image(image, reason):
    (finding,) = warnings_of(write("all.yaml", text_of(web(image=image))))
    assert (finding.rule, reason in finding.message) == ("malformed-image", True)


@pytest.mark.parametrize(
    "image",
    [
        "localhost:5000/a__b/c--d",
        "[::1]:5000/web",
        "Example.test/web:V_1",
        f"web:1@{DIGEST}",
        " ",
        "ko://a/b",
        "${IMAGE}",
    ],
)
def test_sound_image_or_placeholder(image):
    assert warned(web(image=image)) == []


BAD = template({"restartPolicy": "Never"}, image="web:")


@pytest.mark.parametrize(
    "workload",
    [
        thing("v1", "Pod", "web", spec=BAD["spec"]),
        thing("batch/v1", "CronJob", "web", spec={"schedule": "@daily", "jobTemplate": {"spec": {"template": BAD}}}),
        thing("argoproj.io/v1alpha1", "Rollout", "web", spec={"template": BAD}),
        thing("keda.sh/v1alpha1", "ScaledJob", "web", spec={"jobTargetRef": {"template": BAD}}),
        web({"initContainers": [{"name": "prepare", "image": "web:"}]}),
    ],
    ids=lambda workload: workload["kind"],
)
def test_every_kind_of_workload_is_read(workload):
    assert warned(workload) == ["malformed-image"]


def test_an_unknown_operator_may_patch_its_template():
    assert warned(thing("example.test/v1", "Widget", "web", spec={"template": BAD})) == []


@pytest.mark.parametrize(
    ("pod", "own", "fails"),
    [
        ({"runAsUser": 0}, {"runAsNonRoot": True}, True),
        ({"runAsUser": 0, "runAsNonRoot": True}, {}, True),
        ({"runAsUser": 0, "runAsNonRoot": True}, {"runAsUser": 1}, False),
        ({"runAsNonRoot": True}, {"runAsUser": 0, "runAsNonRoot": False}, False),
        ({"runAsNonRoot": True, "runAsGroup": 0}, {}, False),
    ],
)
def test_user_zero(pod, own, fails):
    assert warned(web({"securityContext": pod}, securityContext=own)) == ["non-root-conflict"] * fails


@pytest.mark.parametrize(("length", "fails"), [(52, False), (53, True)])
def test_statefulset_name(length, fails):
    found = warned(thing("apps/v1", "StatefulSet", "a" * length, spec=web()["spec"]))
    assert found == ["statefulset-name-too-long"] * fails


@pytest.mark.parametrize(
    "handler",
    [
        {"startupProbe": {"tcpSocket": {"port": "http"}}},
        {"livenessProbe": {"httpGet": {"port": "http"}}},
        {"lifecycle": {"preStop": {"httpGet": {"port": "http"}}}},
    ],
)
def test_a_handler_sees_only_its_own_containers_ports(handler):
    ports = [{"name": "http", "containerPort": 80}]
    sidecar = {"initContainers": [{"name": "proxy", "image": "proxy:1", "restartPolicy": "Always", "ports": ports}]}
    assert warned(web(sidecar, **handler)) == ["port-not-declared"]
    assert warned(web(ports=ports, **handler)) == []


@pytest.mark.parametrize(
    ("value", "source", "fails"),
    [
        ("$(PORT)", None, True),
        ("$$$(PORT)", None, True),
        ("$(URL)/more", None, True),
        ("$$(PORT)", None, False),
        ("$(date)", None, False),
        ("$(PORT)", {"configMapRef": {"name": "own"}}, False),
        ("$(PORT)", {"configMapRef": {"name": "own"}, "prefix": "X_"}, True),
        ("$(PORT)", {"secretRef": {"name": "theirs"}}, False),
    ],
)
def test_variable_order(value, source, fails):
    env = [{"name": "URL", "value": value}, {"name": "PORT", "value": "80"}]
    own = thing("v1", "ConfigMap", "own", data={"PORT": "81"})
    assert warned(own, web(env=env, envFrom=[source] if source else [])) == ["variable-not-expanded"] * fails


CONF = thing("v1", "ConfigMap", "conf", data={"a": "1"})


def items(key, path="dir/file", **more):
    return {"configMap": {"name": "conf", "items": [{"key": key, "path": path}], **more}}


def projected(*more):
    return {"projected": {"sources": [{"configMap": {"name": "conf"}}, *more]}}


@pytest.mark.parametrize(
    ("volume", "sub_path", "fails"),
    [
        (items("b"), "", True),
        ({"projected": {"sources": [items("b")]}}, "", True),
        (items("b", optional=True), "", False),
        (items("a"), "a", True),
        (items("a"), "dir", False),
        (items("a"), "./dir/file", False),
        (projected(), "b", True),
        (projected({"serviceAccountToken": {"path": "b"}}), "b", False),
        (projected({"secret": {"name": "theirs"}}), "b", False),
    ],
)
def test_keys_of_a_volume(volume, sub_path, fails):
    mounts = [{"name": "v", "mountPath": "/v", "subPath": sub_path}]
    assert warned(CONF, web({"volumes": [{"name": "v", **volume}]}, volumeMounts=mounts)) == ["key-not-found"] * fails


def test_a_volume_that_nothing_mounts_needs_no_key():
    assert warned(CONF, web({"volumes": [{"name": "v", **items("b")}]})) == []


def test_a_key_may_be_filled_in():
    reader = web(env=[{"name": "B", "valueFrom": {"configMapKeyRef": {"name": "conf", "key": "b"}}}])
    marked = thing("v1", "ConfigMap", "conf", {"labels": {"config.openshift.io/inject-trusted-cabundle": "true"}})
    assert warned(CONF, reader) == ["key-not-found"]
    assert warned(marked, reader) == []
    assert warned(CONF, reader, job(args=["patch", "--name=conf"])) == []


def reading(name, field="configMapRef"):
    return web(envFrom=[{field: {"name": name}}])


@pytest.mark.parametrize(
    ("wanted", "held", "fails"),
    [
        ("conf", "shop-conf", True),
        ("shop-conf", "shop-config", True),
        ("zone-1", "zone-2", False),
        ("db", "web", False),
    ],
)
def test_a_near_miss_shows_what_was_meant(wanted, held, fails):
    assert warned(thing("v1", "ConfigMap", held), reading(wanted)) == ["dangling-reference"] * fails


def test_a_name_after_the_release_is_the_charts_unless_a_value_gives_it():
    assert warned_in_chart(reading("rel-conf")) == ["dangling-reference"]
    assert warned_in_chart(reading("{{ .Values.existing }}"), settings=["existing=rel-conf"]) == []
    assert warned_in_chart(reading("rel-conf"), job(command=["make", "rel-conf"])) == []
    assert warned_in_chart(reading("rel-conf"), files={"values.yaml": "existing: rel-conf\n"}) == []


def test_an_absent_secret_counts_only_if_the_chart_has_switched_one_off():
    reader = reading("rel-auth", "secretRef")
    secret = "{{ if .Values.createSecret }}\napiVersion: v1\nkind: Secret\nmetadata: {name: rel-auth}\n{{ end }}\n"
    assert warned_in_chart(reader) == []
    assert warned_in_chart(reader, files={"templates/secret.yaml": secret}) == ["dangling-reference"]
    assert warned_in_chart(reader, settings=["createSecret=false"]) == []


def test_a_switch_may_say_that_the_user_brings_it():
    own = "{{ if not .Values.existingConfigMap }}\n" + config_map("rel-conf") + "{{ end }}\n"
    assert (
        warned_in_chart(reading("rel-conf"), settings=["existingConfigMap=true"], files={"templates/c.yaml": own}) == []
    )


@pytest.mark.parametrize(("marks", "fails"), [({}, True), ({"replicator.v1.mittwald.de/replicate-to": "shop"}, False)])
def test_a_namesake_in_another_namespace(marks, fails):
    other = thing("v1", "ConfigMap", "conf", {"namespace": "other", "annotations": marks})
    assert warned(other, reading("conf")) == ["dangling-reference"] * fails


@pytest.mark.parametrize(("held", "fails"), [("conf", False), ("other", True)])
def test_the_cluster_settles_what_is_absent(held, fails):
    stored = thing("v1", "ConfigMap", held, {"namespace": "shop"})
    write("cluster.yaml", text_of(thing("v1", "Namespace", "shop"), stored))
    done = report("check", write("all.yaml", text_of(reading("conf"))), "-n", "shop", "--cluster", "cluster.yaml")
    assert done.found == [("warning", "dangling-reference")] * fails


def webhook(**called):
    hook = {"name": "a.example.test", "admissionReviewVersions": ["v1"], "sideEffects": "None"}
    hook["clientConfig"] = {"service": {"namespace": "shop", "name": "web", **called}}
    return thing("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "hook", webhooks=[hook])


def route(kind="HTTPRoute", **backend):
    rules = [{"backendRefs": [{"name": "web", "port": 443, **backend}]}]
    return thing("gateway.networking.k8s.io/v1", kind, "web", spec={"rules": rules})


@pytest.mark.parametrize(
    ("source", "fails"),
    [
        (webhook(), False),
        (webhook(port=8443), True),
        (webhook(namespace="default"), True),
        (webhook(namespace="policy", name="theirs"), False),
        (route(), False),
        (route("GRPCRoute", port=8443), True),
        (route(name="webb"), True),
        (route(namespace="default"), True),
        (route(namespace="archive"), False),
        (
            thing("traefik.io/v1alpha1", "IngressRoute", "web", spec={"routes": [{"services": [{"name": "webb"}]}]}),
            True,
        ),
        (route(name="webb", group="multicluster.x-k8s.io", kind="ServiceImport"), False),
        (thing("route.openshift.io/v1", "Route", "web", spec={"to": {"name": "webb"}}), True),
        (thing("keda.sh/v1alpha1", "ScaledObject", "web", spec={"scaleTargetRef": {"name": "web"}}), False),
        (thing("keda.sh/v1alpha1", "ScaledObject", "web", spec={"scaleTargetRef": {"name": "webb"}}), True),
    ],
)
def test_what_points_at_a_service_or_a_workload(source, fails):
    assert warned(web(), service(port=443, target=8443), source) == ["dangling-reference"] * fails


def role(*rules):
    rules = [{"apiGroups": groups, "resources": resources, "verbs": ["get"]} for groups, resources in rules]
    return thing(RBAC, "Role", "reader", rules=rules)


@pytest.mark.parametrize(
    ("rules", "fails"),
    [
        ([(["apps/v1"], ["deployments"])], True),
        ([(["core"], ["pods/log"])], True),
        ([(["extensions"], ["ingresses"])], True),
        ([(["extensions"], ["ingresses"]), (["networking.k8s.io"], ["*"])], False),
        ([(["metrics.k8s.io"], ["pods"])], False),
        ([(["extensions"], ["podsecuritypolicies"])], False),
        ([([None], ["pods"])], False),
    ],
)
def test_groups_of_a_role(rules, fails):
    assert warned(role(*rules)) == ["rbac-wrong-group"] * fails


@pytest.mark.parametrize(
    ("namespace", "kind", "accounts", "fails"),
    [
        ("shop", "Role", [""], False),
        ("shop", "Role", ["default"], True),
        ("shop", "Role", ["default", "shop"], False),
        ("shop", "ClusterRole", ["shop"], True),
        ("other", "Role", ["shop"], True),
    ],
)
def test_bindings(namespace, kind, accounts, fails):
    subjects = [{"kind": "ServiceAccount", "name": "web", "namespace": each} for each in accounts]
    reference = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": "reader"}
    binding = thing(RBAC, "RoleBinding", "reader", {"namespace": namespace}, roleRef=reference, subjects=subjects)
    assert warned(thing("v1", "ServiceAccount", "web"), role(), binding) == ["dangling-reference"] * fails


TO_WEB = [{"podSelector": {"matchLabels": {"app": "web"}}}]


@pytest.mark.parametrize(
    ("spec", "fails"),
    [
        ({"ingress": [{"ports": [{"port": "front"}]}]}, True),
        ({"ingress": [{"ports": [{"port": 80}]}, {"from": TO_WEB}]}, True),
        ({"ingress": [{"ports": [{"port": 80}]}, {}]}, False),
        ({"ingress": [{"ports": [{"port": 80}, {"port": 8000, "endPort": 9000}]}]}, False),
        ({"ingress": [{"ports": [{"port": 80}, {"port": "http"}]}]}, False),
        ({"ingress": [{"ports": [{"port": 80, "protocol": "UDP"}]}]}, False),
        ({"ingress": [{"ports": [{"port": 80}]}], "policyTypes": ["Egress"]}, False),
        ({"egress": [{"to": TO_WEB, "ports": [{"port": 80}]}]}, True),
        ({"egress": [{"ports": [{"port": 80}]}]}, False),
    ],
)
def test_ports_of_a_network_policy(spec, fails):
    policy = thing("networking.k8s.io/v1", "NetworkPolicy", "web", spec={"podSelector": {}, **spec})
    pods = web(ports=[{"name": "http", "containerPort": 8080}])
    assert warned(pods, service(target="http"), policy) == ["network-policy-port"] * fails


@pytest.mark.parametrize(("bounds", "fails"), [({}, True), ({"minReplicaCount": 2, "maxReplicaCount": 2}, False)])
def test_replicas_beside_keda(bounds, fails):
    scaler = thing("keda.sh/v1alpha1", "ScaledObject", "web", spec={"scaleTargetRef": {"name": "web"}, **bounds})
    assert warned(web(replicas=2), scaler) == ["replicas-autoscaled"] * fails


def test_a_separator_that_is_joined_to_the_line_above():
    (finding,) = warnings_of(write("all.yaml", config_map("east").rstrip() + "---\n" + config_map("west")))
    assert (finding.rule, finding.line) == ("missing-separator", 8)
    assert finding.message.startswith("ConfigMap/east is never deployed")


def test_a_repeated_key_or_an_embedded_manifest_loses_no_object():
    embedded = "  file: |\n" + "".join(f"    {line}\n" for line in config_map("inner").splitlines())
    assert warnings_of(write("all.yaml", config_map() + embedded + "metadata: {name: settings}\n")) == []


HTTP = {"name": "http", "containerPort": 3063}
PROBED = {"ports": [HTTP], "readinessProbe": {"httpGet": {"port": "http"}}}


@pytest.mark.parametrize(
    ("container", "others", "fails"),
    [
        (PROBED, [], True),
        ({"ports": [HTTP]}, [], False),
        (PROBED | {"args": ["--admin=:8080"]}, [], False),
        (PROBED, [service("main", target="http")], False),
    ],
    ids=["probed elsewhere", "only declared elsewhere", "named in the arguments", "a second port"],
)
def test_a_service_sends_to_a_number(container, others, fails):
    assert warned(web(**container), service(), *others) == ["port-not-declared"] * fails


@pytest.mark.parametrize(
    ("kind", "endpoint", "fails"),
    [
        ("PodMonitor", {"port": "http"}, False),
        ("PodMonitor", {"port": "front"}, True),
        ("PodMonitor", {"port": "http|other"}, False),
        ("PodMonitor", {"portNumber": 3063}, False),
        ("PodMonitor", {"portNumber": 80}, True),
        ("ServiceMonitor", {"targetPort": 3063}, False),
        ("ServiceMonitor", {"targetPort": "front"}, True),
        ("ServiceMonitor", {"port": "front", "targetPort": 80}, False),
    ],
)
def test_a_monitor_needs_a_declared_port(kind, endpoint, fails):
    field = "podMetricsEndpoints" if kind == "PodMonitor" else "endpoints"
    spec = {"selector": {"matchLabels": {"app": "web"}}, field: [endpoint]}
    labelled = service(target="http") | {"metadata": {"name": "web", "labels": {"app": "web"}}}
    monitor = thing("monitoring.coreos.com/v1", kind, "web", spec=spec)
    assert warned(web(ports=[HTTP]), labelled, monitor) == ["port-not-declared"] * fails


@pytest.mark.parametrize(
    ("parent", "namespace", "fails"),
    [
        ({}, "edge", False),
        ({"sectionName": "inner"}, "edge", False),
        ({"sectionName": "inner"}, "blog", True),
        ({"sectionName": "open"}, "blog", False),
        ({}, "blog", False),
        ({"sectionName": "other"}, "edge", True),
        ({"sectionName": "inner", "port": 443}, "edge", True),
        ({"sectionName": "other", "kind": "ListenerSet"}, "edge", False),
        ({"sectionName": "other", "name": "elsewhere"}, "edge", False),
    ],
)
def test_a_route_needs_a_listener(parent, namespace, fails):
    api, everywhere = "gateway.networking.k8s.io/v1", {"namespaces": {"from": "All"}}
    listeners = [{"name": "inner", "port": 80}, {"name": "open", "port": 443, "allowedRoutes": everywhere}]
    gateway = thing(api, "Gateway", "main", {"namespace": "edge"}, spec={"listeners": listeners})
    parents = [{"name": "main", "namespace": "edge", **parent}]
    attached = thing(api, "HTTPRoute", "web", {"namespace": namespace}, spec={"parentRefs": parents})
    assert warned(gateway, attached) == ["dangling-reference"] * fails


@pytest.mark.parametrize(
    ("kind", "more", "helm", "fails"),
    [
        ("Gadget", {}, "4", True),
        ("Gadget", {}, "3", False),
        ("Widget", {}, "3", True),
        ("Widget", {"objectSelector": {"matchLabels": {"checked": "yes"}}}, "4", False),
        ("Widget", {"namespaceSelector": {"matchLabels": {"checked": "yes"}}}, "4", False),
        ("Widget", {"matchConditions": [{"name": "a", "expression": "false"}]}, "4", False),
        ("Other", {}, "4", False),
    ],
)
def test_what_is_sent_after_the_releases_own_webhook(kind, more, helm, fails):
    covered = {"apiGroups": ["example.test"], "apiVersions": ["*"], "operations": ["CREATE"]}
    hook = {"name": "a.example.test", "admissionReviewVersions": ["v1"], "sideEffects": "None", **more}
    hook["clientConfig"] = {"service": {"name": "web", "namespace": "default", "port": 80}}
    hook["rules"] = [covered | {"resources": ["widgets", "gadgets"]}]
    configuration = thing("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "a", webhooks=[hook])
    folder = chart("chart", text_of(web(), service(), configuration, thing("example.test/v1", kind, "one")))
    found = lintkit.check(folder, lintkit.Options(helm_version=helm)).findings
    assert [each.rule for each in found if each.severity != "note"] == ["webhook-not-ready"] * fails


def files(**data):
    return thing("v1", "ConfigMap", "files", data={name.replace("_", "."): text for name, text in data.items()})


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        ("a: 1\n---\nb: c: d\n", True),
        ("a:\n\t- b\n", True),
        ("a: !secret b\n---\nc: !!python/name:os.x\n", False),
        ("a: 1\n{% if b %}\nc: 2\n{% endif %}\n", False),
        ("a: [${B}]\n", False),
        ("[" * 1000, False),
    ],
    ids=["second document", "tab", "tags", "template", "variable", "too deep to tell"],
)
def test_yaml_in_a_config_map(text, fails):
    assert warned(files(app_yaml=text, notes_txt="a: b: c")) == ["config-file-invalid"] * fails


@pytest.mark.parametrize(("old", "fails"), [('{"a": 1}', True), ('// lenient\n{"a": 1}', False)])
def test_json_in_a_config_map_counts_if_the_old_one_parsed(old, fails):
    sides = (write(name, text_of(files(app_json=text))) for name, text in (("a.yaml", old), ("b.yaml", '{"a": 1,}')))
    assert [finding.rule for finding in lintkit.diff(*sides).findings] == ["config-file-invalid"] * fails


@pytest.mark.parametrize(
    ("old", "new", "version", "fails"),
    [
        ("16-alpine", "15-alpine", "1.0.1", True),
        ("7.2.4", "7.2.1", "1.0.1", False),
        ("7.9.0", "7.10.0", "1.0.1", False),
        ("20240101", "1.2.0", "1.0.1", False),
        ("7.2.0", "7.0.0", "1.0.0", False),
    ],
)
def test_an_image_goes_back_while_the_chart_goes_forward(old, new, version, fails):
    def store(tag):
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "theirs"}}]
        return text_of(web({"volumes": volumes}, image=f"store:{tag}") | {"kind": "StatefulSet"})

    found = lintkit.diff(chart("old", store(old)), chart("new", store(new), version=version)).findings
    assert ("image-downgrade" in [finding.rule for finding in found]) == fails


@pytest.mark.parametrize(("last", "is_noted"), [("first", True), ("second", False)])
def test_a_key_that_a_template_writes_twice(last, is_noted):
    blank_lines = "    \n" * 60
    text = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  first: a\n{blank_lines}  {last}: b\n"
    found = lintkit.check(chart("chart", text)).findings
    assert [(each.severity, each.field) for each in found] == [("note", "data.first")] * is_noted


@pytest.mark.parametrize(("selector", "fires"), [({}, False), ({"selector": {"matchLabels": {"app": "web"}}}, True)])
def test_an_operator_labels_the_pods_of_a_resource_that_has_no_selector(selector, fires):
    pooler = thing("example.test/v1", "Pooler", "web", spec={"template": template(), **selector})
    budget = thing("policy/v1", "PodDisruptionBudget", "web", spec={"selector": {"matchLabels": {"pooler": "web"}}})
    found = report("check", write("app.yaml", text_of(pooler, budget))).found
    assert (("warning", "dangling-reference") in found) == fires
