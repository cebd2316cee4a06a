"""An ignore that hides nothing. `report` raises it, as only there is it known what was hidden."""

from lintkit.rule import Scope, define

STALE_IGNORE = define("stale-ignore", "note", Scope.OBJECT)
