"""Plain YAML and JSON files."""

from lintkit.diagnostic import Diagnostic
from lintkit.manifest import documents
from lintkit.manifest.objects import Source
from lintkit.sources import recognition
from lintkit.sources.content import INVALID_YAML, Content, place_in
from lintkit.sources.file import File


def read(file: File, by_kubectl: bool) -> Content:
    """A file that was only found in a folder is skipped if it is another tool's."""
    blocks = map(documents.as_kubectl_decodes, file.blocks()) if by_kubectl else file.blocks()
    first = documents.without_helm_chatter(next(blocks))
    if file.walked and (not recognition.looks_like_manifests(first) or recognition.is_ytt(first)):
        return Content.skipping(file.label)
    content = Content()
    for document in documents.split(first, blocks):
        source = Source(file.label, document.text, document.first_line, document.template, walked=file.walked)
        if document.glued and by_kubectl and not document.template:
            message = "kubectl refuses text after `---` on the same line"
            problem = Diagnostic.at(INVALID_YAML, message, "Put `---` on its own line.", place_in(source, 1))
            content.problems.append(problem)
        known = len(content.problems)
        content.add(source)
        if file.walked and len(content.problems) > known:
            if recognition.is_template(document.text):
                return Content.skipping(file.label)
            if recognition.has_runtime_placeholders(document.text):
                content.problems[-1] = _perhaps_a_template(content.problems[-1])
    is_foreign = file.walked and not content.partial and all(map(recognition.is_foreign, content.manifests))
    return Content.skipping(file.label) if is_foreign else content


def _perhaps_a_template(problem: Diagnostic) -> Diagnostic:
    if problem.place.excerpt and "{{" not in problem.place.excerpt.lines[0]:
        return problem
    help = "Put quotes around a value that starts with `{{`. If another tool fills this file in, exclude it."
    return problem._replace(level="warning", help=help)
