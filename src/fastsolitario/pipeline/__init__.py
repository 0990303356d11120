"""Runs a task over inputs. Start at `reader.py`; docs/architecture.md gives the design.

`plan.py` turns the inputs into *pieces*, each of which `work.py` does on one thread:

    input                                       piece    read by
    small, or one of many that cannot be cut    Bundle   work.read_files
    long text, frames, or Parquet (shapes.py)   Shares   Divisible.judge, and .join on the caller
    a pipe, or a lone file that cannot be cut   Turn     texts.read_in_order, on the caller

A short file of clean deals takes one call of the backend, in `short.py`. Any other text goes:

    opening.py   reads the titles or the header, which show the input's *form*
    seams.py     cuts it into *blocks*, which a `BlockReader` gives to that form
    forms.py     has the backend judge a block, and yields *findings*, placed within the block
    numbering.py adds up their places, in order, and yields *events*

A *part* is a range of a stored file, and is read a *chunk* of about 1 MiB at a time. A block is a
chunk or two, after whatever the block before it left unjudged.

A bad deal starts as a backend's `Fault`. If the run goes on, it reaches the caller in a `SetAside`
event. If not, it ends its input as damage does: `Numbering` raises an `InputError`, which travels
as a `Faulted` event, so that it keeps its place among the results.
"""
