"""Prints the versions in `uv.lock` as pip constraints, so that every installer and mirror gives the same ones."""

import tomllib
from collections import Counter
from pathlib import Path

lock = tomllib.loads((Path(__file__).parents[1] / "uv.lock").read_text(encoding="utf-8"))
packages = [package for package in lock["package"] if "registry" in package["source"]]
counts = Counter(package["name"] for package in packages)
for package in packages:
    # A package that is locked in several versions has one for each range of Python versions.
    markers = package.get("resolution-markers", []) if counts[package["name"]] > 1 else []
    condition = " or ".join(f"({marker})" for marker in markers)
    print(f"{package['name']}=={package['version']}" + (f" ; {condition}" if condition else ""))
