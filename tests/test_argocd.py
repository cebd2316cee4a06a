"""Repositories that Argo CD deploys."""

import shutil

import pytest

from tests.repositories import REPOSITORY, application
from tests.support import chart, claim, commit, config_map, deployment, report, service, write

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


def indented(text, width):
    return "".join(f"{' ' * width}{line}\n" for line in text.splitlines())


def application_set(generator):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all, namespace: argocd}\n"
    return f"{head}spec:\n  generators: [{generator}]\n{indented(TEMPLATE, 2)}"


def against():
    return report("diff", "--against", "main")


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
    assert done.found == [("error", "invalid-port"), ("note", "not-checked")]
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
