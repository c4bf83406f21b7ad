"""The stages of a job: what each orders from a worker, what it gets back, and what follows from that."""
