"""Repositories that Argo CD deploys."""

import shutil

import pytest

from tests.repositories import REPOSITORY, application
from tests.support import against, chart, claim, commit, config_map, deployment, must, refusal, report, service, write

CHANGED = [("error", "immutable-field")]
WEB = deployment("{{ .Release.Name }}", app="{{ .Values.app | default `web` }}")
TEMPLATE = f"""\
template:
  metadata: {{name: "{{{{path.basename}}}}"}}
  spec:
    project: default
    destination: {{server: "https://kubernetes.default.svc", namespace: "{{{{path.basename}}}}"}}
    source: {{repoURL: "{REPOSITORY}", targetRevision: HEAD, path: "{{{{path}}}}"}}
"""
FOLDERS = f'{{git: {{repoURL: "{REPOSITORY}", revision: HEAD, directories: [{{path: "apps/*"}}]}}}}'


GO = "goTemplate: true\n"
STRICT = f"{GO}goTemplateOptions: [missingkey=error]\n"
EDGE = "{clusters: {selector: {matchLabels: {tier: edge}}}}"


def template(name, path="web", destination="name: in-cluster", source=""):
    return f"""\
template:
  metadata: {{name: '{name}'}}
  spec:
    project: default
    destination: {{{destination}, namespace: web}}
    source: {{repoURL: "{REPOSITORY}", targetRevision: HEAD, path: '{path}', {source}}}
"""


def for_each_cluster(path="web", source=""):
    return template("web-{{name}}", path, "server: '{{server}}'", source)


def indented(text, width):
    return "".join(f"{' ' * width}{line}\n" for line in text.splitlines())


def application_set(generator, template=TEMPLATE):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all, namespace: argocd}\n"
    return f"{head}spec:\n  generators: [{generator}]\n{indented(template, 2)}"


def check():
    commit()
    return report("check", ".")


def coverage(done):
    return {release["name"]: release["judged"] for release in done.json["releases"] if "Application" in release["name"]}


@pytest.mark.parametrize(("app", "found"), [("site", CHANGED), ("web", [])])
def test_the_parameters_of_a_helm_source(app, found):
    chart("web", WEB)
    write("argo/web.yaml", application("web"))
    commit()
    write("argo/web.yaml", application("web", source=f"helm: {{parameters: [{{name: app, value: {app}}}]}}"))
    assert against().found == found


def test_an_app_of_apps():
    write("argo/root.yaml", application("root", path="children"))
    chart(
        "children",
        application("web", source="helm: {valuesObject: {port: {{ .Values.port }} }}"),
        files={"values.yaml": "port: 0\n"},
    )
    chart("web", service(port="{{ .Values.port }}"), files={"values.yaml": "port: 80\n"})
    assert check().one("invalid-port")["file"] == "web/templates/all.yaml"


@pytest.mark.parametrize(
    "generator",
    [
        FOLDERS,
        "{list: {elements: [{path: apps/a, path.basename: a}, {path: apps/b, path.basename: b}]}}",
        f"{{matrix: {{generators: [{FOLDERS}, {{list: {{elements: [{{tier: front}}]}}}}]}}}}",
    ],
    ids=["git", "list", "matrix"],
)
def test_an_application_set_is_expanded(generator):
    write("argo/all.yaml", application_set(generator))
    write("apps/a/all.yaml", config_map())
    write("apps/b/all.yaml", service(port=0))
    done = check()
    assert done.one("invalid-port")["object"]["namespace"] == "b"
    assert coverage(done) == {"Application argocd/a": True, "Application argocd/b": True}


def test_a_generator_that_needs_the_cluster_is_not_judged():
    write("argo/all.yaml", application_set("{pullRequest: {github: {owner: team, repo: fleet}}}"))
    assert coverage(check()) == {"ApplicationSet argocd/all": False}


def test_the_values_of_the_apps_chart_are_read_without_that_chart():
    dependency = (
        "dependencies:\n  - name: argocd-apps\n    version: 2.0.0\n    repository: https://charts.example.test\n"
    )
    values = f"argocd-apps:\n  applicationsets:\n    all:\n      namespace: argocd\n      generators: [{FOLDERS}]\n"
    chart("apps/argo", metadata=dependency, files={"values.yaml": values + indented(TEMPLATE, 6)})
    write("apps/web/all.yaml", service(port=0))
    done = check()
    assert done.found == [("error", "invalid-port"), ("warning", "not-checked")]
    assert done.one("not-checked")["file"] == "apps/argo/values.yaml"
    assert coverage(done) == {"Application argocd/argo": False, "Application argocd/web": True}


@pytest.mark.parametrize(("finalizer", "is_lost"), [(True, True), (False, False)])
def test_a_removed_application_takes_its_claim_along_if_it_has_the_finalizer(finalizer, is_lost):
    write("db/all.yaml", claim())
    write("web/all.yaml", config_map())
    write("argo/all.yaml", application("web"), application("db", finalizer=finalizer))
    commit()
    shutil.rmtree("db")
    write("argo/all.yaml", application("web"))
    assert (("warning", "data-loss") in against().found) == is_lost


@pytest.mark.parametrize(("options", "rules"), [("", ["object-too-large"]), ("ServerSideApply=true", [])])
def test_a_large_object_needs_server_side_apply(options, rules):
    write("web/all.yaml", config_map(value="x" * 300_000))
    write("argo/web.yaml", application("web", f"syncPolicy: {{syncOptions: [{options}]}}"))
    done = check()
    assert [rule for _, rule in done.found] == rules
    assert all("ServerSideApply=true" in finding["help"] for finding in done.findings)


@pytest.mark.parametrize(("annotations", "found"), [("argocd.argoproj.io/hook: PreSync", []), ("a: b", CHANGED)])
def test_a_hook_is_made_anew_on_each_sync(annotations, found):
    def job(image):
        pod = f"{{restartPolicy: Never, containers: [{{name: main, image: {image}}}]}}"
        metadata = f"{{name: migrate, annotations: {{{annotations}}}}}"
        return f"apiVersion: batch/v1\nkind: Job\nmetadata: {metadata}\nspec: {{template: {{spec: {pod}}}}}\n"

    write("argo/web.yaml", application("web"))
    write("web/job.yaml", job("one"))
    commit()
    write("web/job.yaml", job("two"))
    assert against().found == found


@pytest.mark.parametrize(("where", "is_lost"), [("", True), ("object", False), ("application", False)])
def test_prune_false_keeps_a_claim_that_leaves_the_application(where, is_lost):
    options = "Prune=false" if where == "application" else ""
    mark = "  annotations: {argocd.argoproj.io/sync-options: Prune=false}\n" if where == "object" else ""
    write("argo/web.yaml", application("web", f"syncPolicy: {{automated: {{prune: true}}, syncOptions: [{options}]}}"))
    write("web/all.yaml", config_map(), claim().replace("metadata:\n", f"metadata:\n{mark}"))
    commit()
    write("web/all.yaml", config_map())
    assert (("warning", "data-loss") in against().found) == is_lost


@pytest.mark.parametrize(
    ("options", "found"), [("Replace=true", CHANGED), ("Replace=true, ApplyOutOfSyncOnly=true", []), ("", [])]
)
def test_replace_sends_an_unchanged_claim_too(options, found):
    write("argo/web.yaml", application("web", f"syncPolicy: {{syncOptions: [{options}]}}"))
    write("web/all.yaml", claim(), config_map())
    commit()
    write("web/all.yaml", claim(), config_map(value="other"))
    assert against().found == found


@pytest.mark.parametrize(
    ("ignored", "found"),
    [
        ("kind: '*', group: '*', jqPathExpressions: ['.spec.resources | select(.requests).requests[\"storage\"]']", []),
        ("kind: PersistentVolumeClaim, name: data, jsonPointers: [/spec/resources/requests]", []),
        ("kind: PersistentVolumeClaim, name: other, jsonPointers: [/spec/resources]", CHANGED),
        ("kind: PersistentVolumeClaim, jsonPointers: [/spec/volumeName]", CHANGED),
    ],
)
def test_a_respected_difference_keeps_its_live_value(ignored, found):
    options = "syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}"
    write("argo/web.yaml", application("web", options, f"ignoreDifferences: [{{{ignored}}}]"))
    write("web/all.yaml", claim().replace("1Gi", "5Gi"))
    commit()
    write("web/all.yaml", claim())
    assert against().found == found


@pytest.mark.parametrize(
    ("limits", "said"),
    [
        ("sourceRepos: ['https://*.test/*']", "does not allow the repository"),
        ("sourceRepos: ['*', '!https://git.example.test/**']", "does not allow the repository"),
        (f"sourceRepos: ['{REPOSITORY.upper().removesuffix('.GIT')}']", None),
        ("destinations: [{server: '*', namespace: shop}]", 'does not allow the namespace "web"'),
        ("destinations: [{name: '*', namespace: '*'}, {server: '*', namespace: '!web'}]", 'the namespace "web"'),
        ("destinations: [{name: in-cluster, namespace: web}]", "does not allow the namespace other"),
        ("destinations: [{name: in-cluster, namespace: '{web,other}'}]", None),
        ("namespaceResourceBlacklist: [{group: '', kind: 'Config*'}]", "does not allow the kind ConfigMap"),
        ("namespaceResourceWhitelist: [{group: apps, kind: '*'}]", "does not allow the kind ConfigMap"),
    ],
)
def test_the_limits_of_a_project(limits, said):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: team, namespace: argocd}\n"
    write("argo/web.yaml", application("web").replace("default", "team"), f"{head}spec: {{}}\n")
    write("web/all.yaml", config_map().replace("settings", "settings\n  namespace: other"))
    commit()
    write("argo/web.yaml", application("web").replace("default", "team"), f"{head}spec: {{{limits}}}\n")
    errors = [finding["message"] for finding in check().findings if finding["severity"] == "error"]
    assert [said in message for message in errors] == ([True] if said else [])


@pytest.mark.parametrize(
    ("spec", "found"), [("{}", []), ("{clusterResourceWhitelist: []}", [("error", "project-forbids")])]
)
def test_the_default_project_allows_what_its_manifest_does_not_take_away(spec, found):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: default, namespace: argocd}\n"
    write("argo/web.yaml", application("web"), f"{head}spec: {spec}\n")
    write("web/all.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: web}\n")
    assert check().found == found


@pytest.mark.parametrize(
    ("definition", "is_followed"),
    [
        ("cmp: {plugins: {build: {generate: {command: [sh, -c], args: [kustomize build --enable-helm]}}}}", True),
        ("plugin.yaml: |\n  metadata: {name: build}\n  spec:\n    generate: {command: [kustomize, build, .]}", True),
        ("cmp: {plugins: {build: {generate: {command: [sh, -c], args: [kustomize build | envsubst]}}}}", False),
        ("cmp: {plugins: {build: {init: {command: [make]}, generate: {command: [kustomize, build]}}}}", False),
        ("cmp: {plugins: {other: {generate: {command: [kustomize, build]}}}}", False),
    ],
)
def test_a_plugin_that_the_repository_defines_as_kustomize(definition, is_followed):
    write("argocd/values.yaml", definition)
    write("argo/web.yaml", application("web", source="plugin: {name: build}"))
    write("web/kustomization.yaml", "resources: [all.yaml]\n")
    write("web/all.yaml", config_map())
    done = check()
    assert coverage(done) == {"Application argocd/web": is_followed}
    assert ("build: kustomize" in done.out) != is_followed


def test_a_plugin_that_the_config_calls_helm():
    write(".lintkit.yaml", "version: 1\nplugins: {render: helm}\n")
    write("argo/web.yaml", application("web", source="plugin: {name: render}"))
    chart("web", service(port=0))
    assert check().one("invalid-port")["release"] == "Application argocd/web"


def test_a_placeholder_of_the_vault_plugin_is_no_error():
    write("argo/web.yaml", application("web"))
    write("web/all.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata: {key: '<path:kv/db#key>'}\n")
    assert check().found == []


@pytest.mark.parametrize(
    ("options", "name", "generated"),
    [
        (GO, "{{ .a.b | default .app }}", "shop"),
        (GO, "{{ range $i, $e := .list }}{{ $e.id }}{{ $.app | upper | normalize }}{{ end }}", "xshop"),
        (STRICT, '{{ if hasKey . "a" }}{{ .a }}{{ else }}{{ .app }}{{ end }}', "shop"),
        (STRICT, "{{ .a.b | default .app }}", None),
        (STRICT, "{{ range .list }}{{ .app }}{{ end }}", None),
        (GO, "{{ index .list 3 }}", None),
    ],
)
def test_a_missing_key_in_a_go_template(options, name, generated):
    write(
        "argo/all.yaml", application_set("{list: {elements: [{app: shop, list: [{id: x}]}]}}", options + template(name))
    )
    write("web/all.yaml", config_map())
    done = check()
    assert coverage(done) == (
        {f"Application argocd/{generated}": True} if generated else {"ApplicationSet argocd/all": False}
    )
    assert (("error", "render-failed") in done.found) == (generated is None)


def test_the_second_generator_of_a_matrix_uses_the_parameters_of_both():
    own = "files: [{path: '{{ .team }}/*.json'}], values: {id: '{{ upper .app }}'}"
    files = f"git: {{repoURL: '{REPOSITORY}', {own}}}"
    matrix = f"{{matrix: {{generators: [{{list: {{elements: [{{team: a}}, {{team: b}}]}}}}, {{{files}}}]}}}}"
    write("argo/all.yaml", application_set(matrix, STRICT + template("{{ .team }}-{{ lower .values.id }}")))
    write("a/one.json", '{"app": "shop"}')
    write("b/none.txt", "")
    write("web/all.yaml", config_map())
    assert coverage(check()) == {"Application argocd/a-shop": True}


def test_what_is_the_same_on_every_selected_cluster_is_judged_without_knowing_them():
    write("argo/all.yaml", application_set(EDGE, for_each_cluster()))
    write("web/all.yaml", deployment())
    commit()
    write("web/all.yaml", deployment(app="site"))
    done = against()
    assert done.found == CHANGED
    assert "clusters with tier=edge" in done.findings[0]["release"]


@pytest.mark.parametrize(
    "filled",
    [
        for_each_cluster("web/{{name}}"),
        for_each_cluster("web/{{metadata.labels.region}}"),
        STRICT + template("web-{{ .name }}", "web/{{ .metadata.labels.region }}"),
        GO + template("web-{{ .name }}", "web/{{ .metadata.labels.region }}"),
        GO + template("web-{{ .name }}", 'web/{{ index .metadata.labels "region" }}'),
    ],
)
def test_what_depends_on_unknown_clusters_asks_for_them(filled):
    write("argo/all.yaml", application_set(EDGE, filled))
    write("web/north/all.yaml", deployment())
    commit()
    write("web/north/all.yaml", deployment(app="site"))
    gap = against().one("not-checked")
    assert (gap["severity"], "tier" in gap["help"], "region" in gap["help"]) == ("warning", True, "region" in filled)


@pytest.mark.parametrize(
    ("host", "is_judged"),
    [
        ('index .metadata.annotations "host"', False),
        ('index .metadata.annotations "host" | default "a"', True),
        ('index .metadata.labels "tier"', True),
    ],
)
def test_a_value_from_an_unknown_cluster_is_not_taken_for_empty(host, is_judged):
    chart("web", config_map(value='{{ required "Give a host." .Values.host }}'))
    source = f"helm: {{valuesObject: {{host: '{{{{ {host} }}}}'}}}}"
    write("argo/all.yaml", application_set(EDGE, GO + template("web-{{ .name }}", source=source)))
    done = check()
    assert list(coverage(done).values()) == [is_judged]
    assert "error" not in dict(done.found)


@pytest.mark.parametrize(("path", "found"), [("'envs/${ENV}'", "not-checked"), ("envs/gone", "render-failed")])
def test_a_first_application_may_be_filled_in_before_it_is_applied(path, found):
    write("argo/root.yaml", application("root", path=path))
    commit()
    must("git", "remote", "add", "origin", REPOSITORY)
    assert [rule for _, rule in report("check", ".").found] == [found]


def test_a_folder_that_is_missing_for_every_cluster_is_an_error():
    write("argo/all.yaml", application_set(EDGE, for_each_cluster("apps/gone")))
    commit()
    must("git", "remote", "add", "origin", REPOSITORY)
    assert "apps/gone does not exist" in report("check", ".").one("render-failed")["message"]


def test_the_list_of_a_merge_tells_the_names_of_clusters():
    base = "{clusters: {values: {folder: base}}}"
    names = "{list: {elements: [{name: north, values.folder: north}, {name: south, values.folder: south}]}}"
    merge = f"{{merge: {{mergeKeys: [name], generators: [{base}, {names}]}}}}"
    write("argo/all.yaml", application_set(merge, for_each_cluster("web/{{values.folder}}")))
    write("web/north/all.yaml", deployment())
    commit()
    write("web/north/all.yaml", deployment(app="site"))
    assert against().found == CHANGED


def test_a_matrix_has_a_limit():
    def many(key):
        return f"{{list: {{elements: [{', '.join(f'{{{key}: x{number}}}' for number in range(1000))}]}}}}"

    write("argo/all.yaml", application_set(f"{{matrix: {{generators: [{many('a')}, {many('b')}]}}}}"))
    commit()
    assert "argo/all.yaml has a matrix generator that gives more than 10,000" in refusal("check", ".")


def test_a_limit_in_a_file_of_a_generator_names_that_file():
    write("argo/all.yaml", application_set(f"{{git: {{repoURL: '{REPOSITORY}', files: [{{path: 'apps/*.txt'}}]}}}}"))
    write("apps/deep.txt", "[" * 200 + "]" * 200)
    commit()
    assert "apps/deep.txt" in refusal("check", ".")


def root_that_needs_a_download(edits=""):
    write("argocd/kustomization.yaml", f"resources: ['https://127.0.0.1:1/install.yaml', web.yaml]\n{edits}")
    write("argocd/web.yaml", application("web"))
    write("web/app.yaml", deployment())
    write("attic/app.yaml", service(port=70000))


@pytest.mark.parametrize(
    "edits",
    [
        "",
        "patches: [{target: {kind: Deployment}, patch: '[]'}]",
        "patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}}'}]",
    ],
)
def test_applications_count_although_their_root_needs_a_download(edits):
    root_that_needs_a_download(edits)
    done = report("check", ".")
    judged = {release["name"]: release["judged"] for release in done.json["releases"]}
    assert judged == {"Application argocd/web": True, "argocd": False}
    assert not done.json["summary"]["errors"]
    commit()
    write("web/app.yaml", deployment(app="site"))
    assert report("diff", "--against", "HEAD").one("immutable-field")["notes"] == ["deployed by Application argocd/web"]


@pytest.mark.parametrize(
    "edits",
    [
        "patches: [{target: {kind: Application}, patch: '[]'}]",
        "patches: [{target: {kind: 'App.*'}, patch: '[]'}]",
        "patches: [{target: {name: web}, patch: '[]'}]",
        "patches: [{patch: '{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}}'}]",
        "replacements: [{source: {kind: ConfigMap}}]",
        "namePrefix: prod-",
    ],
)
def test_an_application_that_its_unbuilt_root_may_edit_is_not_taken_as_written(edits):
    root_that_needs_a_download(edits)
    assert not any("Application" in release["name"] for release in report("check", ".").json["releases"])
