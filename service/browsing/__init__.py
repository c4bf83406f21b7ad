"""Reading jobs, sweeps, results, logs and artifacts."""
