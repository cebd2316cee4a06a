"""Many diagnostics into few: across deployers, and across the places of one cause."""

from collections.abc import Iterable

from lintkit.deploy.deployers import Deployer
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.values import format_path
from lintkit.rule import RANK, Certainty

_PLACES_SHOWN = 3


def agree(by_deployer: dict[Deployer, list[Diagnostic]]) -> list[Diagnostic]:
    """An error stays one only if every deployer refuses that object, whatever its reason."""
    if len(by_deployer) == 1:
        return next(iter(by_deployer.values()))
    refused = [{d.subject for d in found if d.severity == "error"} for found in by_deployer.values()]
    by_all = set.intersection(*refused)
    views: dict[tuple[object, ...], dict[Deployer, list[Diagnostic]]] = {}
    for deployer, found in by_deployer.items():
        for diagnostic in found:
            key = diagnostic.rule, diagnostic.resource, diagnostic.path
            views.setdefault(key, {}).setdefault(deployer, []).append(diagnostic)
    return [diagnostic for view in views.values() for diagnostic in _agreed(view, len(by_deployer), by_all)]


def _agreed(view: dict[Deployer, list[Diagnostic]], total: int, refused_by_all: set[object]) -> Iterable[Diagnostic]:
    worst = {deployer: max(RANK[d.severity] for d in found) for deployer, found in view.items()}
    harshest = [deployer for deployer, rank in worst.items() if rank == max(worst.values())]
    name = harshest[0].client.value
    for diagnostic in view[harshest[0]]:
        if len(harshest) == total or diagnostic.severity == "note":
            yield diagnostic
        elif diagnostic.severity == "warning":
            yield diagnostic._replace(message=f"{diagnostic.message} (only under {name})")
        elif diagnostic.subject in refused_by_all:
            yield diagnostic._replace(notes=(*diagnostic.notes, f"this is the reason for which {name} refuses it"))
        else:
            only = diagnostic._replace(message=f"{diagnostic.message} (only {name} refuses this)")
            yield only.doubted(Certainty.LIKELY, "name your Helm with --helm-version for a definite verdict")


def fold(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """One cause in one object is one finding."""
    causes: dict[tuple[object, ...], list[Diagnostic]] = {}
    for diagnostic in found:
        about = diagnostic.place if diagnostic.resource is None else diagnostic.resource
        key = diagnostic.rule, diagnostic.severity, about, diagnostic.cause or diagnostic.message
        causes.setdefault(key, []).append(diagnostic)
    return [_folded(same) for same in causes.values()]


def _folded(same: list[Diagnostic]) -> Diagnostic:
    first, *others = sorted({d.path: d for d in reversed(same)}.values(), key=_path_order)
    if not others:
        return first
    shown = ", ".join(format_path(other.path) for other in others[:_PLACES_SHOWN])
    rest = f" and {len(others) - _PLACES_SHOWN} more" if len(others) > _PLACES_SHOWN else ""
    message = f"{first.message} ({len(others) + 1} places in all)"
    return first._replace(message=message, notes=(*first.notes, f"also at {shown}{rest}"))


def _path_order(diagnostic: Diagnostic) -> list[tuple[int, str]]:
    """By name and not by position, so that the order of keys does not matter."""
    return [(step, "") if isinstance(step, int) else (0, step) for step in diagnostic.path]
