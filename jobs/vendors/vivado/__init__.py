"""Reads the reports of Vivado."""
