"""ruamel.yaml's event stream, bridged over the places where its C scanner is stricter than go-yaml's."""

from collections.abc import Callable
from typing import Any, TypeVar

from _ruamel_yaml import CParser
from ruamel.yaml import YAML
from ruamel.yaml.scanner import ScannerError

NextEvent = Callable[[], Any]
T = TypeVar("T")


def consume(text: str, reader: Callable[[NextEvent], T]) -> T:
    """Run `reader` over the events of `text`. It may be started again from the top."""
    try:
        return reader(CParser(text).get_event)
    except ScannerError as error:
        if error.problem == "found unknown escape character" and "\\'" in text:
            return consume(_without_quote_escapes(text, error), reader)
        if error.problem != "found unexpected ':'":
            raise
    # `{image: nginx:1.27}` is fine for Helm and for the slower Python scanner.
    return reader(YAML(typ="base", pure=True).parse(text).__next__)


def _without_quote_escapes(text: str, error: ScannerError) -> str:
    r"""go-yaml reads `\'` in double quotes as an apostrophe; respell the one that the scanner stopped at."""
    at = error.problem_mark.index
    if text[at : at + 2] != "\\'":
        raise error
    return text[:at] + text[at + 1 :]
