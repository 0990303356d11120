"""Turns results into verdicts, CSV, JSON, Arrow, charts and files of answers."""
