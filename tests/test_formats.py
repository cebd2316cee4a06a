"""Each report format, with ordinary findings and with text that tries to be markup."""

import base64
import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.support import NEW_SHOP, OLD_SHOP, chart, config_map, lintkit, package, service, write

FORMATS = ["text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"]
HOSTILE = "a\x1b[2J\x00\n::error::x,%0A]]><img src=x>[l](http://e.test)@team\u202e`"


def formatted(form, *arguments):
    return lintkit("check", "--format", form, *(arguments or ["."])).out


@pytest.fixture
def one_error():
    write("dir,1/a b.yaml", service(port=70000))


@pytest.mark.usefixtures("one_error")
def test_github():
    assert formatted("github").startswith("::error file=dir%2C1/a b.yaml,line=9,col=7,title=invalid-port::Service/web")


@pytest.mark.usefixtures("one_error")
def test_gitlab_fingerprints_outlive_moved_lines():
    (issue,) = json.loads(formatted("gitlab"))
    assert (issue["check_name"], issue["severity"]) == ("invalid-port", "critical")
    assert issue["location"] == {"path": "dir,1/a b.yaml", "lines": {"begin": 9}}
    write("dir,1/a b.yaml", "# moved\n" + service(port=70000))
    assert json.loads(formatted("gitlab"))[0]["fingerprint"] == issue["fingerprint"]


@pytest.mark.usefixtures("one_error")
def test_sarif():
    (run,) = json.loads(formatted("sarif"))["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "invalid-port"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "dir%2C1/a%20b.yaml"},
        "region": {"startLine": 9, "startColumn": 7},
    }


@pytest.mark.system
@pytest.mark.parametrize("clean", [True, False])
def test_sarif_fits_its_schema(clean):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    log = json.loads(lintkit("diff", package(OLD_SHOP), OLD_SHOP if clean else NEW_SHOP, "--format=sarif").out)
    jsonschema.Draft7Validator(schema).validate(log)
    assert len(log["runs"][0]["results"]) == (0 if clean else 3)


@pytest.mark.parametrize(("port", "failures"), [(80, "0"), (70000, "1")])
def test_junit(port, failures):
    write("a.yaml", service(port=port))
    (suite,) = ElementTree.fromstring(formatted("junit"))
    assert (suite.get("tests"), suite.get("failures")) == ("1", failures)
    assert len(suite.findall("testcase/failure")) == int(failures)


def test_markdown_keeps_commands_in_a_block():
    text = lintkit("diff", OLD_SHOP, NEW_SHOP, "--format=markdown").out
    assert "- **error** `needs-adoption` in `" in text
    assert "  ```sh\n  kubectl label customresourcedefinitions" in text


@pytest.mark.usefixtures("one_error")
def test_output_goes_to_the_file_alone():
    done = lintkit("check", ".", "--output", "report.txt")
    assert (done.status, done.out) == (1, "")
    assert Path("report.txt").read_text().startswith("error[invalid-port]")


@pytest.mark.parametrize("form", FORMATS)
def test_text_from_the_input_stays_text(form):
    write("a\n::warning::b.yaml", service(name=json.dumps(HOSTILE)))
    text = formatted(form)
    assert "invalid-name" in text
    assert not set(text) & {"\x1b", "\x00", "\u202e"}
    assert sum(line.lstrip().startswith("::") for line in text.splitlines()) == (form == "github")
    if form == "junit":
        assert not ElementTree.fromstring(text).findall(".//img")
    if form == "html":
        assert "<img" not in text
    if form == "markdown":
        from markdown_it import MarkdownIt

        html = MarkdownIt().render(text)
        assert "<img" not in html and "<a " not in html


PASSWORD = "correct-horse-battery"
ENCODED = base64.b64encode(PASSWORD.encode()).decode()
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nimmutable: true\n"


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "new",
    [
        f"{SECRET}stringData:\n  password: {PASSWORD}\n",
        f"{SECRET}data:\n  password: {PASSWORD}\n",
        f"{SECRET}data: {{a/b: {ENCODED}}}\n",
        f"{SECRET}stringdata:\n  password: {PASSWORD}\n",
        f"{SECRET}stringData: {PASSWORD}\n",
        f"{SECRET}stringData:\n  password: {PASSWORD}: broken\n",
        json.dumps({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "A"}, "data": {"a": ENCODED}}),
        f"{SECRET}data:\n  password: {ENCODED}\n---\n{config_map(value=f'[{PASSWORD}]')}",
    ],
)
def test_a_secrets_values_are_in_no_report(form, new):
    write("old.yaml", f"{SECRET}stringData:\n  password: earlier-password\n")
    write("new.yaml", new)
    done = lintkit("diff", "old.yaml", "new.yaml", "--format", form)
    assert done.status == 1
    assert not [value for value in (PASSWORD, ENCODED, "earlier-password") if value in done.out + done.err]


def test_a_password_in_the_values_is_masked_in_helms_errors():
    chart("c", config_map(), files={"values.schema.json": '{"properties": {"password": {"pattern": "^x"}}}'})
    text = lintkit("check", "c", "--set", f"password={PASSWORD}").out
    assert "values-invalid" in text
    assert PASSWORD not in text
