"""Running a service for years: health, metrics, backups and retention."""
