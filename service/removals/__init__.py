"""Deleting jobs, sweeps and uploads, and pruning old artifacts. All of it works on a full disk too."""
