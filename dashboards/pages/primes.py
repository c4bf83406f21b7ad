"""The best core for a prime."""

from ..rendering import page_router

router = page_router()
