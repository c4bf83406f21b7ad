"""Finds the modules, entities and packages in RTL, without elaborating it."""
