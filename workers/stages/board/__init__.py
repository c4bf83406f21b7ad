"""Checks on boards, physical and virtual."""
