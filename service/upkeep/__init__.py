"""Running a service for years: health, metrics, logs, backups and retention."""
