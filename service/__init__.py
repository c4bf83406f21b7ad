"""The REST API, the database and the queue."""
