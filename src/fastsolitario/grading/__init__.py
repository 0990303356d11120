"""Compares other programs with the true verdicts."""
