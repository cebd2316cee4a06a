"""Which releases the deployer uninstalls on the way from the old side to the new."""

from collections.abc import Sequence

from lintkit.deploy.deployers import Deployer
from lintkit.discovery.root import Node, Root
from lintkit.engine.dependencies import waits_for
from lintkit.engine.pairing import ReleaseChange
from lintkit.manifest.resource import Resource


class Removals:
    def __init__(self, releases: list[ReleaseChange], roots: list[Root]) -> None:
        """`roots` are those of the new side."""
        self._in_roots = {(root.place, resource.key) for root in roots for resource in root.objects}
        self._now = {each.old: each.new for each in releases if each.old}
        self._declared = {(each.new.root.place, each.new.id) for each in releases if each.new}

    def deployers(self, old: Node) -> Sequence[Deployer]:
        """Those who uninstall the old release; nobody if it stays or is upgraded."""
        why = self._reason(old) if old.declaration.installed else ""
        return old.declaration.removal(why) if why else ()

    def is_unknown(self, old: Node) -> bool:
        """Of a release that the new side lacks: whether it may only be hidden by something that could not be read."""
        if (old.root.place, old.declaration.generated_by) in self._declared:  # listed only where it is unresolved
            return True
        if old.parent is None:
            return False
        parent = self._now.get(old.parent)
        return not parent.is_whole if parent else self.is_unknown(old.parent)

    def _reason(self, old: Node) -> str:
        new = self._now[old]
        if new is None:
            return f"{old.id} is deleted" if self._is_holder_deleted(old) else ""
        if not new.declaration.installed:
            return f"{old.id} has `installed: false`"
        if old.parent and new.parent and old.parent.id != new.parent.id and self._is_holder_deleted(old):
            giver = self._now.get(old.parent)
            if not (giver and waits_for(giver, new.parent)):
                return f"{old.parent.id} can prune {old.id} before {new.parent.id} takes it over"
        before, after = old.declaration.installation(), new.declaration.installation()
        changed = [name for name in before if before[name] and after.get(name) and before[name] != after[name]]
        return f"{old.id} gets another {changed[0]}, for which it is uninstalled first" if changed else ""

    def _is_holder_deleted(self, old: Node) -> bool:
        holder = old.declaration.holder
        # helmfile forgets a release that is taken out, and a release that applies itself is never pruned.
        if not isinstance(holder, Resource) or old is old.root.manager:
            return False
        if old.parent is None:
            return not (old.declaration.is_kept_by_generator and (old.root.place, holder.key) in self._in_roots)
        if parent := self._now.get(old.parent):
            if parent.release is not None and holder.key in parent.release.by_key:
                return not old.declaration.is_kept_by_generator  # an ApplicationSet deletes what it has made
            return parent.declaration.deletes(holder)
        return any(deployer.deletes(holder) for deployer in self.deployers(old.parent))
