"""The pre-commit hooks: their command, and the real pre-commit running it."""

from tests.support import chart, commit, config_map, deployment, must, report, run, service, source_repository, write


def changed(*files):
    return report("check", "--changed", "--allow-empty", *files)


def test_any_file_of_a_chart_brings_in_the_whole_once():
    chart("charts/web", service(port=0), files={"README.md": "", "values.yaml": ""})
    chart("charts/web/charts/part", config_map(), name="part")
    chart("charts/untouched", service(port=0))
    done = changed("charts/web/README.md", "charts/web/values.yaml", "charts/web/charts/part/templates/all.yaml")
    assert ([f["file"] for f in done.findings], done.json["summary"]["objects"]) == (
        ["charts/web/templates/all.yaml"],
        2,
    )


def test_a_manifest_brings_in_its_folder_and_other_files_bring_nothing():
    write("k8s/deployment.yaml", deployment())
    write("k8s/service.yaml", service(app="website"))
    write("k8s/below/other.yaml", service(port=0))
    write("k8s/notes.yaml", "colour: blue\n")
    write("k8s/README.md", "")
    assert changed("k8s/deployment.yaml").found == [("warning", "selector-no-match")]
    assert changed("k8s/notes.yaml", "k8s/README.md").json["summary"]["objects"] == 0


def test_pre_commit(tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    revision = source_repository(tmp_path / "lintkit")
    hooks = "[{id: lintkit}, {id: lintkit-diff}]"
    write(".pre-commit-config.yaml", f"repos: [{{repo: {tmp_path / 'lintkit'}, rev: {revision}, hooks: {hooks}}}]\n")
    port = '{{ required "port" .Values.port }}'
    chart("web", deployment(), service(port=port), files={"ci/a-values.yaml": "port: 80\n"})
    commit()
    must("pre-commit", "install")

    def try_commit(path, *documents):
        must("git", "reset", "--quiet", "--hard")
        must("git", "add", write(path, *documents))
        done = run("git", "commit", "--message=Change")
        return done.status, done.out + done.err

    assert try_commit("README.md", "Hello\n")[0] == 0
    status, text = try_commit("web/ci/b-values.yaml", "port: 70000\n")
    assert (status, "error[invalid-port]" in text, "ci/b-values.yaml" in text) == (1, True, True)
    status, text = try_commit("web/templates/all.yaml", deployment(app="site"), service(port=port, app="site"))
    assert (status, text.count("error[immutable-field]"), text.count("Passed")) == (1, 1, 1)
