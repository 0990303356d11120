"""Makes shuffled deals from a seed."""
