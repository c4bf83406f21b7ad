"""Where artifacts are kept: compressed, checked when read, and bound to one database."""
