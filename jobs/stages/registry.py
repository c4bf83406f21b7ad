"""All the stages, in the order in which they run."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from ...hdl.discovery import declared
from .base import Order, Role, Stage
from .outcomes import Figures

_DECLARED: list[Stage] = declared(__name__.rpartition(".")[0], "STAGE", without=("registry", "progress"))
# Of those that run side by side an optional one is queued first, since it may show that the others are not needed.
STAGES = {
    stage.name: stage for stage in sorted(_DECLARED, key=lambda one: (one.position, one.role is not Role.OPTIONAL))
}

if TYPE_CHECKING:
    AnyOrder = Order
    AnyFigures = Figures
else:
    AnyOrder = Annotated[reduce(or_, (stage.order for stage in STAGES.values())), Field(discriminator="stage")]
    AnyFigures = Annotated[reduce(or_, (stage.figures for stage in STAGES.values())), Field(discriminator="stage")]
