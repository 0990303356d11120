"""Holds other programs, and their outputs, to the true verdicts."""
