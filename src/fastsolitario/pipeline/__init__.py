"""Runs a task over inputs, as one pipeline that docs/architecture.md describes.

    read the opening --> cut into blocks --> judge each block --> number the deals, in order

Start at `reader.py`.
"""
