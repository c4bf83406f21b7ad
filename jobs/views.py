"""The models that the client returns, under the name that release 0.1.0 made public. `montbench.client` has them too."""

from .api.answers import *  # noqa: F403
