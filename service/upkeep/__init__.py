"""Running a service for years: health, metrics, backups and checks of the stored files."""
