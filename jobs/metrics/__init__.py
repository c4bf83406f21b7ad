"""The figures that a result shows, and how they follow from what was measured."""
