"""From a name to bytes and back: URLs, folders, archives, compression, and safe saving."""
