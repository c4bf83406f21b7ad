"""The sweeps that ship with montbench: each YAML file here is one, and its first line says what it is."""

from pathlib import Path


def suites() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
