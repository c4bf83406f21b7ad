"""Simulates synthesised netlists, for the check of every job and for the virtual board."""
