"""Vendor runs outside a worker: as folders that need no montbench, and as a self-test."""
