"""How deals, cells and file formats are written. Nothing here reads or writes a file."""
