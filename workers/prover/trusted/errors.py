"""The one way in which the prover gives up."""


class UndecidedError(Exception):
    """Neither a proof nor a fault was found. The message is the reason, as a sentence for the user."""
