"""Taking jobs and sweeps in, cancelling and retrying them."""
