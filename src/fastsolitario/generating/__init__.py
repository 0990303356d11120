"""Makes deals: from a seed, or by searching for those that break wrong solutions."""
