"""The cores: one folder per algorithm, and the cells that they share."""
