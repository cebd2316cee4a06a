import pytest

from lintkit.template import syntax
from lintkit.template.expressions import Call, Field, Literal, TemplateSyntaxError


def test_a_pipeline_is_read_as_nested_calls():
    (node,) = syntax.parse('{{ (index $x.a "b").c | default 0644 | quote }}').body.nodes
    indexed = Field(Call("index", (Field("$x", ("a",)), Literal("b"))), ("c",))
    assert node.value == Call("quote", (Call("default", (Literal(420), indexed)),))


def test_else_if_shares_one_end_and_keeps_its_line():
    block, after = syntax.parse("{{ if .a }}\n1\n{{- else if .b -}}\n2\n{{ else }}3{{ end }}4").body.nodes
    (chained,) = block.otherwise.nodes
    assert (chained.line, chained.body.nodes, after.text) == (3, [syntax.Text("2\n", 4)], "4")
    assert block.body.nodes == [syntax.Text("\n1", 1)]


def test_defines_variables_and_comments():
    template = syntax.parse('{{/* {{ end }} */}}{{ define "x" }}{{ range $k, $v := . }}{{ $k = 1 }}{{ end }}{{ end }}')
    loop, assignment = syntax.walk(template.defines["x"].nodes)
    assert (template.body.nodes, loop.variables, assignment.declares) == ([], ("$k", "$v"), False)


@pytest.mark.parametrize("text", ["{{ if .a }}", "{{ end }}", "{{ else }}", "{{ (.a }}", "{{ .a ) }}", "{{ }}"])
def test_broken_templates_are_refused_with_a_line(text):
    with pytest.raises(TemplateSyntaxError, match="line 2"):
        syntax.parse("\n" + text)
