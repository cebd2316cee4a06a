"""kustomize follows a URL wherever it takes a file. Each place is tried against a listener on loopback."""

import http.server
import threading

import pytest

from tests.support import config_map, report, write

PATCHER = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, %s: 'URL'}"
GENERATOR = "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: a}, files: ['a=URL']}"
PLACES = {
    "a key in another case": {"kustomization.yaml": "Resources: [URL]"},
    "a key that Go folds": {"kustomization.yaml": "re\u017fources: [URL]"},
    "a nested key in another case": {"kustomization.yaml": "patches: [{PATH: 'URL'}]"},
    "a generator's file": {"kustomization.yaml": "ConfigMapGenerator: [{name: a, Envs: ['URL']}]"},
    "a transformer": {"kustomization.yaml": "transformers: ['URL']"},
    "an inline transformer": {"kustomization.yaml": f"transformers:\n- |\n  {PATCHER % 'path'}"},
    "an inline generator": {"kustomization.yaml": f'generators: ["{GENERATOR}"]'},
    "a transformer's file": {"kustomization.yaml": "transformers: [t.yaml]", "t.yaml": PATCHER % "Path"},
    "a folder of transformers": {
        "kustomization.yaml": "transformers: [t]",
        "t/kustomization.yaml": "resources: [t.yaml]",
        "t/t.yaml": PATCHER % "path",
    },
    "a transformer that a patch points there": {
        "kustomization.yaml": "transformers: [t]",
        "t/kustomization.yaml": 'resources: [t.yaml]\npatches: [{target: {name: a}, patch: \'[{"op": "add", '
        '"path": "/path", "value": "URL"}]\'}]',
        "t/t.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}}",
    },
}


@pytest.fixture
def listener():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}/a.yaml", requests
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("place", PLACES)
def test_an_address_is_followed_only_with_pull(listener, place):
    for name, text in PLACES[place].items():
        write(f"app/{name}", text.replace("URL", listener.url) + "\n")
    assert (report("check", "app").found, listener.requests) == ([("warning", "not-checked")], [])
    report("check", "app", "--pull")
    assert listener.requests


def test_an_address_that_is_only_data_is_built(listener):
    write("app/settings.yaml", config_map(value=listener.url))
    annotator = "apiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: {name: a}\n"
    fields = "fieldSpecs: [{path: metadata/annotations, create: true}]\n"
    write("app/t.yaml", f"{annotator}annotations: {{docs: '{listener.url}'}}\n{fields}")
    write("app/kustomization.yaml", "resources: [settings.yaml]\ntransformers: [t.yaml]\n")
    done = report("check", "app")
    assert (done.found, done.json["summary"]["objects"], listener.requests) == ([], 1, [])
