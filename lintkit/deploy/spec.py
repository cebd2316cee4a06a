"""What is to be deployed, where and by whom."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from lintkit.cluster.state import Owner, Target
from lintkit.deploy.deployers import Deployer
from lintkit.render.values import Arguments
from lintkit.sources.content import Content

if TYPE_CHECKING:
    from lintkit.render.chart import Chart

Reuse = Literal["", "reuse", "reset-then-reuse"]


class ReleaseSpec(NamedTuple):
    source: "Chart | Content"
    target: Target
    deployers: Sequence[Deployer]  # several where it is not known which of them the user runs
    values: Arguments = ()
    reuse: Reuse = ""  # what an upgrade does with the installed release's values
    uncertainty: str = ""  # why the objects may differ from those really deployed, so that nothing is an error
    post_render: Callable[[Content], Content] | None = None
    skips_schema: bool = False  # the values are not held against values.schema.json
    secrets: Sequence[str] = ()  # values that came out of a Secret
    judges_fresh_install: bool = True  # beside an upgrade, ask whether the new version could be installed too
    named: Owner | None = None  # for a deployer that does not know the release by the target's name

    @property
    def owner(self) -> Owner:
        return self.named or Owner(self.deployers[0].tool, self.target.namespace, self.target.name)
