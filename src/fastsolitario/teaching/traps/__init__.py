"""Makes deals that break wrong solutions. `search.py` is the way in."""
