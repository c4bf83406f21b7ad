"""Reads the reports of ISE."""
