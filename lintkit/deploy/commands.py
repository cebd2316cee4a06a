"""kubectl commands about a release's objects, with every word quoted for a POSIX shell."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.state import Target
from lintkit.kube import apis
from lintkit.manifest.resource import Key


class Suspension(NamedTuple):
    """The commands that stop the deployer from undoing steps taken by hand, and that start it again."""

    suspend: Sequence[str] = ()
    resume: Sequence[str] = ()


def kubectl(verb: str, key: Key, *options: str) -> str:
    """TYPE/NAME is one word, so that no name can be read as an option."""
    # A kind from the input could start with a dash too.
    resource = (apis.resource_name(key.group, key.kind) or key.kind.lower()).lstrip("-")
    words = ["kubectl", *verb.split(), f"{resource}{'.' if key.group else ''}{key.group}/{key.name}"]
    return shlex.join([*words, *([f"--namespace={key.namespace}"] if key.namespace else []), *options])


def adopt(key: Key, target: Target) -> list[str]:
    names = table("helm.yaml")["ownership"]
    owner = f"{names['name']}={target.name}", f"{names['namespace']}={target.namespace}"
    return [
        kubectl("label", key, "--overwrite", f"{names['label']}=Helm"),
        kubectl("annotate", key, "--overwrite", *owner),
    ]


def keep(key: Key) -> str:
    return kubectl("annotate", key, "--overwrite", "helm.sh/resource-policy=keep")
