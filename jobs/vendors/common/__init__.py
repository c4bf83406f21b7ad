"""What the readers of all vendors' reports share."""
