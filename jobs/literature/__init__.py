"""Published figures, and the works that they are from."""
