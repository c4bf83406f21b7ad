"""The workers that the service knows of, and their boards."""
