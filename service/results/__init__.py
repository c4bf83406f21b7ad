"""What a job's tasks come to: its figures, checks and caveats, and the table by which results are ranked."""
