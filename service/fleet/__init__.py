"""The workers that the service knows of."""
