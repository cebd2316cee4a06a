"""What has been released keeps working: commands, options, exit statuses, rule ids, JSON keys and the Python API."""

import inspect

import click
import pytest

import lintkit as api
from conformance import cases
from lintkit.cli.commands import lintkit as group
from lintkit.manifest.parse import parse
from tests.support import NEW_SHOP, OLD_SHOP, ROOT, config_map, deployment, lintkit, report, service, write

RELEASED = parse((ROOT / "testdata" / "stored" / "surface-0.1.0.yaml").read_text(encoding="utf-8"))
PLACE = {"file", "line", "column", "rendered_line"}


def parameters(command):
    return group.get_command(click.Context(group), command).params


def spellings(option):
    suffix = "" if option.is_flag else "=..." if option.multiple else "="
    return [name + suffix for name in option.opts]


@pytest.mark.parametrize("command", RELEASED["options"])
def test_commands_and_options(command):
    offered = {name for each in parameters(command) if isinstance(each, click.Option) for name in spellings(each)}
    assert set(RELEASED["options"][command]) <= offered


@pytest.mark.parametrize("parameter", RELEASED["choices"])
def test_choices(parameter):
    command, name = parameter.split()
    (found,) = (each for each in parameters(command) if each.name == name)
    assert set(RELEASED["choices"][parameter]) <= set(found.type.choices)


def test_rule_ids():
    assert set(RELEASED["rules"]) <= set(cases.levels())


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", "good.yaml"], 0),
        (["check", "error.yaml"], 1),
        (["check", "error.yaml", "--fail-on=never"], 0),
        (["check", "warning.yaml"], 1),
        (["check", "warning.yaml", "--fail-on=error"], 0),
        (["check", "absent.yaml"], 2),
        (["diff", "good.yaml"], 2),
    ],
)
def test_exit_statuses(arguments, status):
    write("good.yaml", config_map())
    write("error.yaml", service(port=0))
    write("warning.yaml", deployment(), service(app="website"))
    assert lintkit(*arguments).status == status


def test_json_keys():
    done = report("diff", OLD_SHOP, NEW_SHOP)
    finding = done.one("immutable-field")
    assert done.json["version"] == 1
    assert set(done.json["summary"]) >= {"objects", "errors", "warnings", "notes", "suppressed", "skipped"}
    assert set(done.json["assumed"]) >= {"kube_versions", "deployers"}
    assert set(finding) >= PLACE | {"rule", "severity", "message", "help", "object", "field", "notes", "settings"}
    assert set(finding["object"]) >= {"apiVersion", "kind", "namespace", "name"}
    assert set(finding["related"][0]) >= PLACE | {"label"}


@pytest.mark.parametrize("name", RELEASED["fields"])
def test_named_tuples_only_grow_at_the_end(name):
    released = RELEASED["fields"][name]
    assert list(getattr(api, name)._fields[: len(released)]) == released


def test_python_functions():
    assert set(api.__all__) >= {"check", "diff", "LintkitError", *RELEASED["fields"]}
    assert list(inspect.signature(api.check).parameters)[:2] == ["paths", "options"]
    assert list(inspect.signature(api.diff).parameters)[:3] == ["old", "new", "options"]
    result = api.diff(write("old.yaml", deployment()), write("new.yaml", deployment(app="site")))
    (finding,) = result.findings
    assert (result.count_of("error"), finding.file, finding.line, finding.column) == (1, "new.yaml", 8, 7)
    with pytest.raises(api.LintkitError):
        api.check("absent.yaml")
