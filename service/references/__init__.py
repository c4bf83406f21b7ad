"""The results that ship with montbench."""
