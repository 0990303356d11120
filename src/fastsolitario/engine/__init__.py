"""Runs a task over inputs, on threads or on a cluster. `reader.Reader` is the way in."""
