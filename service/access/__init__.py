"""Who may do what: tokens, roles, and the checks on every request."""
