"""What `check` and `bisect` are made of."""
