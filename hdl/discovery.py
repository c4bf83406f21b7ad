"""Finds what the modules of a package declare, so that a new stage, operation or toolchain needs no entry in a list."""

import pkgutil
from importlib import import_module
from typing import Any


def declared(package: str, name: str, without: tuple[str, ...] = (), only_packages: bool = False) -> list[Any]:
    """The value of `name` in each module or sub-package that has one, in the order of their names."""
    places = pkgutil.iter_modules(import_module(package).__path__)
    children = (place.name for place in places if place.name not in without and (place.ispkg or not only_packages))
    modules = (import_module(f"{package}.{child}") for child in children)
    return [getattr(module, name) for module in modules if hasattr(module, name)]
