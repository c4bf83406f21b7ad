"""Makes bundles of results for reviewers, and opens those of other labs."""
