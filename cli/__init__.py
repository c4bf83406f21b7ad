"""The `montbench` command. It is the only place that wires the other packages together."""
