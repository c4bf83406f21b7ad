"""The routes for attached boards. `fleet` knows which task holds which."""
