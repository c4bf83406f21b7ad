"""The families of the open flow. Each module that exports `FAMILY` is one."""

from .....hdl.discovery import declared
from .base import Family

FAMILIES: dict[str, Family] = {family.name: family for family in declared(__name__, "FAMILY")}
