"""Finds a multiplier's `interface:` by experiment, for `montbench init`."""
