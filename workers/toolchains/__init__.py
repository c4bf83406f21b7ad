"""One package for each toolchain, beside what they share."""
