"""Reads the reports of Quartus."""
