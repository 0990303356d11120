"""Follows text and rows from deal to deal, and words what is wrong with them."""
