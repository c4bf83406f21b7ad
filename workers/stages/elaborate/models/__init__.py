"""Gives the primitives of a design bodies, for simulation and proof. These are never synthesised."""

from .library import has_model, model_texts
from .linking import modelled

__all__ = ["has_model", "model_texts", "modelled"]
