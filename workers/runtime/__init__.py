"""What every stage runs in: the run loop, the workspace, the guard, and the tools of this machine."""
