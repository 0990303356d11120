"""The compiled backends. Their source is `backend.pxi` and what it includes."""
