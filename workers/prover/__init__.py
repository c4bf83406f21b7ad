"""Proves a multiplier right for every operand. `docs/proofs.md` has the methods, and the argument for each rule."""
