"""The shared vocabulary: specs, sweeps, devices, metrics and the messages of the API. No I/O to tools or database."""
