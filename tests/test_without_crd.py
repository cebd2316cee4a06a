"""Custom resources whose CRD the input lacks: their metadata, the deployers' own kinds, and catalogues of schemas."""

import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import lintkit
from conformance.crd_mutations import definition
from tests.repositories import flux_cluster, flux_kustomization
from tests.support import commit, config_map, write

LAYOUT = "{group}/{kind}_{version}.json"
SIZED = {"type": "object", "additionalProperties": False, "properties": {"size": {"type": "integer"}}}


def resource(spec=None, api="example.test/v1", kind="Widget", **metadata):
    return json.dumps({"apiVersion": api, "kind": kind, "metadata": {"name": "one", **metadata}, "spec": spec})


def found(text, *crds, path="k8s/app.yaml"):
    write("k8s/app.yaml", text)
    return [(f.severity, f.rule, f.field) for f in lintkit.check(path, lintkit.Options(crds=crds)).findings]


def catalogue(spec, **more):
    write("schemas/example.test/widget_v1.json", json.dumps({"type": "object", "properties": {"spec": spec}, **more}))
    return "schemas"


@pytest.mark.parametrize(
    ("metadata", "fault"),
    [
        ({"labels": {"a": "b c"}}, ("error", "invalid-label", "metadata.labels.a")),
        ({"annotations": {"a": True}}, ("error", "wrong-type", "metadata.annotations.a")),
        ({"name": "One"}, ("error", "invalid-name", "metadata.name")),
        ({"lables": {"a": "b"}}, ("error", "unknown-field", "metadata.lables")),
    ],
)
def test_metadata_needs_no_crd(metadata, fault):
    assert fault in found(resource(**metadata))


def test_another_tools_file_in_a_folder_may_have_metadata_of_its_own():
    text = resource(api="tool.example.test/v1", kind="Project", description="The shop")
    assert {severity for severity, _, _ in found(text, path="k8s")} == {"note"}


def test_an_aggregated_api_has_names_of_its_own():
    text = resource(api="user.openshift.io/v1", kind="Group", name="Team:Admins")
    assert found(text) == [("note", "unknown-kind", "apiVersion")]


@pytest.mark.parametrize(
    ("field", "faults"),
    [
        ("timeout: 1h30m", []),
        ("timeout: 1d", [("error", "spec.timeout")]),
        ('wait: "true"', [("error", "spec.wait")]),
        ("decryption: {}", [("error", "spec.decryption.provider")]),
        ("deletionPolicy: Later", [("warning", "spec.deletionPolicy")]),
        ("timeuot: 1m", [("warning", "spec.timeuot")]),
        ("somethingNew: 1", [("note", "spec.somethingNew")]),
    ],
)
def test_a_flux_kustomization(field, faults):
    flux_cluster(flux_kustomization("apps", field))
    write("apps/all.yaml", config_map())
    commit()
    assert [(finding.severity, finding.field) for finding in lintkit.check(".").findings] == faults


@pytest.mark.parametrize(
    ("schema", "value", "faults"),
    [
        (SIZED, {"size": 1, "other": None}, []),
        (SIZED, {"sise": 1}, ["unknown-field"]),
        (SIZED, {"size": "1"}, ["wrong-type"]),
        ({"enum": ["Off"], "type": "string"}, False, ["wrong-type"]),
        (SIZED | {"x-kubernetes-preserve-unknown-fields": True}, {"other": 1}, []),
        ({"properties": SIZED["properties"], "type": "object"}, {"other": 1}, []),
        ({"type": ["string", "null"], "pattern": "^(a+)+$"}, "a" * 50 + "!", ["resource-invalid"]),
        ({"type": "string", "pattern": "^(?!b)"}, "a", []),
        ({"type": "object", "required": ["a"], "properties": {"a": {"default": 1}}}, {}, []),
        ({"type": "object", "anyOf": [SIZED]}, {"size": 1, "other": 1}, []),
        ({"$ref": "#/definitions/sized"}, {"size": "1"}, ["wrong-type"]),
        ({"$ref": "#/properties/spec"}, 1, []),
        ({"$ref": "https://schemas.invalid/sized.json"}, 1, []),
        ({"type": 5, "required": "a", "properties": [], "enum": {}}, 1, []),
    ],
)
def test_a_misfit_with_a_catalogue_is_a_warning(schema, value, faults):
    said = found(resource(value), catalogue(schema, definitions={"sized": SIZED}))
    assert [(severity, rule) for severity, rule, _ in said] == [("warning", rule) for rule in faults]


def test_a_real_crd_wins_and_other_schemas_are_not_read():
    crd = definition("a", {"type": "string"})
    group, kind = crd["spec"]["group"], crd["spec"]["names"]["kind"]
    write(f"schemas/{group}/{kind.lower()}_v1.json", "not JSON")
    assert found(resource("text", f"{group}/v1", kind), "schemas", write("crd.json", json.dumps(crd))) == []


@pytest.fixture
def served():
    """The folder `schemas` on loopback, and the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=Path("schemas").resolve())) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{LAYOUT}", asked, server
        server.shutdown()


def test_only_the_needed_schemas_are_downloaded_and_only_once(served):
    address, asked, _ = served
    catalogue(SIZED)
    text = "\n".join([resource({"sise": 1}), resource(kind="Gadget"), resource(api="../../x/v1")])
    for _ in range(2):
        assert sorted(rule for _, rule, _ in found(text, address)) == ["unknown-field", "unknown-kind", "unknown-kind"]
    assert sorted(asked) == ["/example.test/gadget_v1.json", "/example.test/widget_v1.json"]


def test_an_old_download_serves_while_the_catalogue_is_down(served):
    address, _, server = served
    catalogue(SIZED)
    first = found(resource({"sise": 1}), address)
    server.shutdown()
    server.server_close()
    (cached,) = Path(os.environ["LINTKIT_CACHE"], "schemas").iterdir()
    os.utime(cached, (0, 0))
    assert found(resource({"sise": 1}), address) == first != []
    with pytest.raises(lintkit.LintkitError, match="Cannot download the schema"):
        found(resource(kind="Gadget"), address)


def test_a_sign_in_page_is_not_kept(served):
    write("schemas/example.test/widget_v1.json", "<html>")
    with pytest.raises(lintkit.LintkitError, match="is not a JSON schema") as raised:
        found(resource({"sise": 1}), f"{served[0]}?private_token=hunter2")
    assert "hunter2" not in str(raised.value)
    catalogue(SIZED)
    assert found(resource({"size": 1}), f"{served[0]}?private_token=hunter2") == []
