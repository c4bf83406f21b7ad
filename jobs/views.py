"""The models that the client returns, under the name that release 0.1.0 made public."""

from .api.answers import *
from .stages.state import *
