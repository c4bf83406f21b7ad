"""The lease queue: each stage of a job is a task, which one worker holds at a time."""
