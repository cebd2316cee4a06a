import pytest

from lintkit.template import lexer, syntax
from lintkit.template.syntax import Call, FieldAccess, Literal


def test_a_pipeline_is_read_as_nested_calls():
    (node,) = syntax.parse('{{ (index $x.a "b").c | default 0644 | quote }}').body.nodes
    indexed = FieldAccess(Call("index", (FieldAccess("$x", ("a",)), Literal("b"))), ("c",))
    assert node.value == Call("quote", (Call("default", (Literal(420), indexed)),))


def test_else_if_shares_one_end_and_keeps_its_line():
    block, after = syntax.parse("{{ if .a }}\n1\n{{- else if .b -}}\n2\n{{ else }}3{{ end }}4").body.nodes
    (chained,) = block.otherwise.nodes
    assert (chained.line, chained.body.nodes, after.text) == (3, [syntax.Text("2\n", 4)], "4")
    assert block.body.nodes == [syntax.Text("\n1", 1)]


def test_defines_variables_and_comments():
    template = syntax.parse('{{/* {{ end }} */}}{{ define "x" }}{{ range $k, $v := . }}{{ $k = 1 }}{{ end }}{{ end }}')
    loop, assignment = syntax.walk(template.define("x").nodes)
    assert (template.body.nodes, loop.variables, assignment.declares) == ([], ("$k", "$v"), False)


@pytest.mark.parametrize("text", ["{{ if .a }}", "{{ end }}", "{{ else }}", "{{ (.a }}", "{{ .a ) }}", "{{ }}"])
def test_a_broken_template_reads_the_values_that_it_mentions(text):
    (node,) = syntax.parse(text + "{{ if .Values.a.b }}x{{ end }}").body.nodes
    assert node == syntax.Printout(FieldAccess("$", ("Values", "a", "b")), 1)


def test_a_broken_define_leaves_the_others_whole():
    template = syntax.parse('{{ define "a" }}{{ ) }}{{ end }}\n{{ define "b" }}{{with.x}}y{{end}}{{ end }}')
    (block,) = template.define("b").nodes
    assert (block.keyword, block.value, block.line) == ("with", FieldAccess(".", ("x",)), 2)


def test_a_call_is_rewritten_up_to_its_pipe_or_parenthesis():
    text = '{{ (f (g 1) "f").a | f 2 -}} f {{/* f */}}'
    assert lexer.rewrite_calls(text, "f", "h", "!") == '{{ (h (g 1) "f"!).a | h 2! -}} f {{/* f */}}'
