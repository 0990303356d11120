"""Takes in deals that a program already holds: texts, lists, arrays, columns and data frames.

`values.py` reads one deal. For many, `columns.py` tells what holds them, and has `sequences.py`,
`arrow_columns.py` or `data_frames.py` cut them into the batches of `batches.py`.

No library is imported unless the deals come from it, so each is known by its attributes.
Nothing here reads a file. The pipeline uses `arrow_columns.py` for the columns of Parquet.
"""
