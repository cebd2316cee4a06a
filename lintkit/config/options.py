"""The options of the public API. Each is the command-line option of the same name."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.render.values import Values


class Options(NamedTuple):
    """What is None or empty is taken from the `config` file, if one is named, and else has its usual default."""

    kube_version: str | Sequence[str] | None = None
    helm_version: str | None = None
    values: Values = Values()
    old_values: Values = Values()
    new_values: Values = Values()
    namespace: str | None = None
    release_name: str | None = None
    no_hooks: bool = False
    no_ci_values: bool = False
    crds: Sequence[str | Path] = ()
    allow_empty: bool = False
    config: str | Path | None = None
    baseline: str | Path | None = None
    pull: bool = False
    plain_http: bool = False
    build_dependencies: bool = False
    jobs: int = 1
    environment: Sequence[str] = ()
    server_side: bool = False
    reuse_values: bool = False
    reset_then_reuse_values: bool = False
    require_bump: bool = False
    accept_major_bump: bool = False
    policies: Sequence[str | Path] = ()
    cluster: str | Path | None = None
    old_kube_version: str | None = None
    skip_crds: bool = False
    create_namespace: bool = False
    take_ownership: bool = False
    force_conflicts: bool = False
    api_versions: Sequence[str] = ()
    force: bool = False
