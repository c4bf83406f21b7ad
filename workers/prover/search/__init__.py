"""Guesses the steps of a proof, and operands that show a fault. None of it is trusted: every guess is checked."""
