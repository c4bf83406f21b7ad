"""From a user's document to the specs of its jobs."""
