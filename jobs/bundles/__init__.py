"""Bundles: results with all that it takes to measure them again. `docs/bundles.md` gives the format."""
