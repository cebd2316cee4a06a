"""A repository of charts, as its maintainers release it."""

import pytest

from tests.support import against, chart, commit, config_map, deployment, lintkit, must, report, widget_crd, write

BUMP = ("warning", "version-bump")
BREAK = ("error", "immutable-field")


@pytest.mark.parametrize(
    ("app", "version", "option", "found"),
    [
        ("web", "1.0.0", "--no-hooks", []),
        ("web", "1.0.0", "--require-bump", [BUMP]),
        ("web", "1.0.1", "--require-bump", []),
        ("site", "1.1.0", "--require-bump", [BREAK, BUMP]),
        ("site", "2.0.0", "--require-bump", [BREAK]),
        ("site", "1.1.0", "--accept-major-bump", [BREAK]),
        ("site", "2.0.0", "--accept-major-bump", [("note", "version-bump")]),
    ],
)
def test_what_a_version_must_say(app, version, option, found):
    chart("web", deployment())
    commit()
    chart("web", deployment(app=app, image="web:2"), version=version)
    assert against(option).found == found


def test_a_major_bump_does_not_excuse_a_chart_that_cannot_be_installed():
    chart("web", deployment())
    write(".lintkit.yaml", "version: 1\naccept-major-bump: true\n")
    commit()
    chart("web", deployment(app="site"), config_map("No_Name"), version="2.0.0")
    assert against().found == [("error", "invalid-name"), ("note", "version-bump")]


def test_a_readme_demands_no_bump():
    chart("web", deployment())
    commit()
    write("web/README.md", "Hello\n")
    done = against("--require-bump")
    assert (done.status, done.found, done.json["releases"]) == (0, [], [])


def test_each_chart_has_its_own_last_tag():
    for name in ("api", "web"):
        chart(name, deployment(name), name=name)
    commit()
    must("git", "tag", "api-1.0.0")
    for name in ("api", "web"):
        chart(name, deployment(name, app="site"), name=name, version="2.0.0")
    commit()
    must("git", "tag", "web-2.0.0")
    assert report("diff", "--against", "@last-tag").one("immutable-field")["object"]["name"] == "api"


@pytest.mark.parametrize(
    ("size", "severity"),
    [("{type: integer, description: Its size.}", "note"), ("{type: integer, maximum: 3}", "warning")],
)
def test_an_update_to_the_charts_own_crd(size, severity):
    chart("web", config_map(), files={"crds/widget.yaml": widget_crd()})
    commit()
    write("web/crds/widget.yaml", widget_crd(size))
    assert against().one("crd-not-upgraded")["severity"] == severity


def test_the_notes_list_versions_values_and_fields_without_churn():
    for side, version, key in (("old", "1.0.0", "logLevel"), ("new", "2.0.0", "log.level")):
        labelled = deployment(image=f"web:{version}").replace(
            "metadata:\n", "metadata:\n  labels: {helm.sh/chart: demo-{{ .Chart.Version }}}\n", 1
        )
        defaults = "logLevel: info" if side == "old" else "log: {level: info}"
        template = config_map(value=f"{{{{ .Values.{key} }}}}")
        chart(side, labelled, template, version=version, files={"values.yaml": defaults})
    notes = lintkit("plan", "old", "new").out
    assert "`logLevel` is now `log.level`" in notes
    assert "| `1.0.0` | `2.0.0` |" in notes
    assert "helm.sh/chart" not in notes


def test_the_notes_say_for_which_values_a_step_is_needed():
    for side, app in (("old", "web"), ("new", "site")):
        guarded = f"{{{{ if .Values.ha.enabled }}}}\n{deployment(app=app)}{{{{ end }}}}\n"
        files = {"values.yaml": "ha: {enabled: false}", "ci/ha-values.yaml": "ha: {enabled: true}"}
        chart(side, config_map(), guarded, files=files)
    before, _, after = lintkit("plan", "old", "new").out.partition("### If `ha.enabled` is true")
    assert ("kubectl delete" in before, "kubectl delete" in after) == (False, True)


def test_the_notes_do_not_vouch_for_a_chart_that_does_not_render():
    done = lintkit("plan", chart("old", config_map()), chart("new", config_map(value="{{ .Values.a.b }}")))
    assert (done.status, "could not be judged" in done.out) == (1, True)


@pytest.mark.parametrize(
    ("guard", "said"),
    [
        ('if .Values.login }}{{ fail "`login` is gone. Use `auth.account`."', "login is now auth.account"),
        ('if hasKey $.Values "login" }}{{ printf "%s is now auth.account" "login" | fail', "login is now auth.account"),
        ('if or .Values.other (not (empty .Values.login)) }}{{ fail "No longer supported."', "by the chart: login"),
        ('if not .Values.login }}{{ fail "Set login, like auth.account."', None),
        ('if and .Values.other .Values.login }}{{ fail "Use auth.account with other."', None),
    ],
)
def test_a_chart_may_say_what_became_of_a_key(guard, said):
    chart("old", config_map(value="{{ .Values.login }}"), files={"values.yaml": "login: admin"})
    new = f"{{{{ {guard} }}}}{{{{ end }}}}\n" + config_map(value="{{ .Values.auth.account }}")
    chart("new", new, files={"values.yaml": "auth: {account: root}"})
    messages = [finding["message"] for finding in report("diff", "old", "new").json["findings"]]
    refused = [message for message in messages if "now refused" in message]
    assert [message.endswith(said) for message in refused] == ([True] if said else [])
