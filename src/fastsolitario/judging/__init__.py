"""Verdicts, faults and statistics of deals."""
