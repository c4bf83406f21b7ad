"""`python -m montbench.cli`."""

from .main import main

main()
