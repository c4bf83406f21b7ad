"""Finds the best point of a sweep with few runs. `docs/tuning.md` gives the method."""
